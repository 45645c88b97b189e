// What one owner's flood, or a frozen store, does to the calls of another, on one replica with one
// core, TLS and tokens. `./dev stress` runs this, and docs/reference/operations.md has its figures.

#include <future>
#include <iostream>

#include "core_split.h"
#include "durations.h"
#include "engine/data/text.h"
#include "generator.h"
#include "server/service/messages/limits.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/traffic/requests.h"
#include "tests/support/traffic/secure_channel.h"

namespace furrow {
namespace {

constexpr double kSpellSeconds = 20;

// What must hold.
constexpr double kMostRefusedShare = 0.01;
constexpr double kMostSlowdown = 3;  // of the 99th percentile
constexpr double kMostStoreWaitSeconds = 10;

class IsolationBench : public testing::Test {
 protected:
  void Start(const std::string& store) {
    cores_.RunOnFirst();
    replica_.emplace(place_.emplace(store).location(), credentials_.ServeFlags(),
                     credentials_.Client(north_));
    cores_.RunOnRest();
  }

  Generator As(const std::string& secret, const std::string& method,
               const google::protobuf::Message& request) const {
    return {{SecureChannel({replica_->address()}, credentials_.ca(), secret)},
            "/furrow.v1.PredictionService/" + method,
            request.SerializeAsString()};
  }

  // Compares the owner's calls with and without the trouble, and returns how the trouble's ended.
  static Generator::Report ExpectUnharmed(const Generator& owner, double calls_per_s,
                                          const std::function<Generator::Report()>& trouble) {
    owner.ClosedLoop(/*callers=*/1, /*seconds=*/1);
    const double quiet_s =
        Quantile(owner.OpenLoop(calls_per_s, kSpellSeconds).seconds_by_code[grpc::OK], 0.99);
    std::future<Generator::Report> troubled = std::async(std::launch::async, trouble);
    Generator::Report report = owner.OpenLoop(calls_per_s, kSpellSeconds);
    const std::vector<double>& served = report.seconds_by_code[grpc::OK];
    const size_t failed = report.sent - served.size();
    std::cout << Format("  %d of %d calls failed; %.2f ms at 99%%, and %.2f ms when quiet\n",
                        failed, report.sent, 1000 * Quantile(served, 0.99), 1000 * quiet_s);
    EXPECT_LT(static_cast<double>(failed), kMostRefusedShare * static_cast<double>(report.sent));
    EXPECT_LT(Quantile(served, 0.99), kMostSlowdown * quiet_s);
    return troubled.get();
  }

  // South sends five times what the replica can serve of the largest calls.
  void FloodBeside(const Generator& north, double calls_per_s) const {
    const Generator south = As(south_, "PredictSoilProperties", SoilPropertiesRequest(kMaxRows));
    const double alone_per_s = south.ClosedLoop(/*callers=*/2, /*seconds=*/3).served_per_s();
    Generator::Report flood = ExpectUnharmed(
        north, calls_per_s, [&] { return south.OpenLoop(5 * alone_per_s, kSpellSeconds); });
    std::cout << Format("  the flood: %.0f calls/s offered, and %.0f served; %.0f are when alone\n",
                        flood.offered_per_s(), flood.served_per_s(), alone_per_s);
    EXPECT_FALSE(flood.seconds_by_code[grpc::RESOURCE_EXHAUSTED].empty());
  }

  CoreSplit cores_;
  std::optional<StorePlace> place_;
  Credentials credentials_;
  std::string north_ = credentials_.NewToken("north", "predict", "north");
  std::string south_ = credentials_.NewToken("south", "predict", "south");
  std::optional<Replica> replica_;
};

TEST_F(IsolationBench, LargeCallsBesideAnotherOwnersFlood) {
  Start("sqlite");
  FloodBeside(As(north_, "PredictSoilProperties", SoilPropertiesRequest(kMaxRows)), 10);
}

TEST_F(IsolationBench, CallsOfOneRowBesideAnotherOwnersFlood) {
  Start("sqlite");
  FloodBeside(As(north_, "PredictFuel", FuelRequest(/*rows=*/1)), 200);
}

TEST_F(IsolationBench, BuiltInsBesideCallsThatWaitForAFrozenStore) {
  Start("postgres");
  v1::PredictFuelRequest unloaded = FuelRequest(/*rows=*/1);
  unloaded.set_model("south.fleet");
  const Generator south = As(south_, "PredictFuel", unloaded);

  Generator::Report waiting =
      ExpectUnharmed(As(north_, "PredictFuel", FuelRequest(/*rows=*/1)), 200, [&] {
        place_->postgres().Freeze();
        return south.OpenLoop(/*calls_per_s=*/50, kSpellSeconds);
      });
  place_->postgres().Thaw();

  const std::vector<double>& refusals = waiting.seconds_by_code[grpc::UNAVAILABLE];
  std::cout << Format("  %d of %d calls for a stored model were UNAVAILABLE, within %.1f s\n",
                      refusals.size(), waiting.sent, Quantile(refusals, 1));
  EXPECT_EQ(refusals.size(), waiting.sent);
  EXPECT_LT(Quantile(refusals, 1), kMostStoreWaitSeconds);
}

}  // namespace
}  // namespace furrow
