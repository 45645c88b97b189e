// One replica on one core, with TLS and tokens and its default limits, is offered ten times what it
// can serve for a minute. `./dev stress` runs this, and docs/reference/operations.md has its
// figures.

#include <iostream>

#include "core_split.h"
#include "durations.h"
#include "engine/data/text.h"
#include "generator.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/requests.h"
#include "tests/support/traffic/reserved_port.h"
#include "tests/support/traffic/secure_channel.h"
#include "vitals.h"

namespace furrow {
namespace {

constexpr int kConnections = 8;
constexpr double kOverload = 10;
constexpr double kFloodSeconds = 60;
constexpr double kMeasuringSeconds = 8;

// What must hold.
constexpr int64_t kMostMib = 512;
constexpr double kMostGrowth = 1.25;         // from the flood's first half to its second
constexpr double kMostRefusalSeconds = 0.5;  // for 99 in 100
constexpr double kLeastServedShare = 0.5;
constexpr double kLeastRecoveredShare = 0.8;

class OverloadBench : public testing::Test {
 protected:
  // The replica and its twin get the first of our cores, and the generator the rest.
  void SetUp() override {
    std::vector<std::string> flags = credentials_.ServeFlags();
    cores_.RunOnFirst();
    twin_.emplace(twin_place_.location(), flags, credentials_.Client(secret_));
    flags.insert(flags.end(), {"--metrics", metrics_port_.address()});
    replica_.emplace(place_.location(), flags, credentials_.Client(secret_));
    cores_.RunOnRest();
  }

  // `callers` are enough to keep the core busy, and too few to be refused.
  void Flood(const std::string& method, const google::protobuf::Message& request, size_t callers) {
    const Generator generator = Aim(*replica_, method, request);
    const Generator twin = Aim(*twin_, method, request);
    twin.ClosedLoop(callers, /*seconds=*/1);
    generator.ClosedLoop(callers, /*seconds=*/1);
    sustainable_per_s_ = Capacity(generator, callers, kMeasuringSeconds);
    std::cout << Format("  a request of %d bytes: %.1f calls/s sustainable, in %d MiB\n",
                        request.ByteSizeLong(), sustainable_per_s_, Mib("VmRSS:"));

    Vitals vitals(replica_->process().pid(), replica_->address(), credentials_.ca(),
                  metrics_port_.address());
    flood_ = generator.OpenLoop(kOverload * sustainable_per_s_, kFloodSeconds);
    vitals.Finish();
    CheckCalls();
    CheckMemory(vitals);
    CheckProbes("gRPC health", vitals.grpc_health());
    CheckProbes("/healthz", vitals.healthz());
    CheckRecovery(generator, twin, callers);
  }

  void ExpectTenfoldAndQuickRefusals() {
    EXPECT_GT(flood_.offered_per_s(), 0.99 * kOverload * sustainable_per_s_);
    EXPECT_GT(flood_.served_per_s(), kLeastServedShare * sustainable_per_s_);
    const std::vector<double>& refusals = flood_.seconds_by_code[grpc::RESOURCE_EXHAUSTED];
    EXPECT_FALSE(refusals.empty());
    EXPECT_LT(Quantile(refusals, 0.99), kMostRefusalSeconds);
  }

 private:
  Generator Aim(Replica& replica, const std::string& method,
                const google::protobuf::Message& request) const {
    std::vector<std::shared_ptr<grpc::Channel>> channels(kConnections);
    std::ranges::generate(
        channels, [&] { return SecureChannel({replica.address()}, credentials_.ca(), secret_); });
    return {channels, "/furrow.v1.PredictionService/" + method, request.SerializeAsString()};
  }

  int64_t Mib(const std::string& key) {
    return ProcNumber(replica_->process().pid(), "status", key) / 1024;
  }

  static double Capacity(const Generator& generator, size_t callers, double seconds) {
    Generator::Report report = generator.ClosedLoop(callers, seconds);
    EXPECT_EQ(report.seconds_by_code[grpc::OK].size(), report.sent);
    return report.served_per_s();
  }

  void CheckCalls() const {
    std::cout << Format("  offered %.0f calls/s (%.1f times), served %.1f; up to %d in flight\n",
                        flood_.offered_per_s(), flood_.offered_per_s() / sustainable_per_s_,
                        flood_.served_per_s(), flood_.most_in_flight);
    for (const auto& [code, seconds] : flood_.seconds_by_code) {
      const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
      std::cout << Format("  %s: %d calls; %.1f ms median, %.1f ms at 99%%, %.1f ms at most\n",
                          name, seconds.size(), 1000 * Quantile(seconds, 0.5),
                          1000 * Quantile(seconds, 0.99), 1000 * Quantile(seconds, 1));
      EXPECT_THAT(name, testing::AnyOf("OK", "RESOURCE_EXHAUSTED"));
    }
  }

  void CheckMemory(const Vitals& vitals) {
    const std::vector<double>& mib = vitals.resident_mib();
    const auto middle = mib.begin() + std::ssize(mib) / 2;
    const double early = Quantile({mib.begin(), middle}, 1);
    const double late = Quantile({middle, mib.end()}, 1);
    std::cout << Format("  memory: %.0f MiB in the first half, %.0f in the second, %d at its peak",
                        early, late, Mib("VmHWM:"))
              << Format("; up to %d threads\n", vitals.most_threads());
    EXPECT_LT(Mib("VmHWM:"), kMostMib);
    EXPECT_LT(late, kMostGrowth * early);
  }

  static void CheckProbes(const std::string& name, const Vitals::Probes& probes) {
    std::cout << Format("  %s: %d answered and %d failed; %.0f ms median, %.0f ms at most\n", name,
                        probes.answers.ok(), probes.answers.failed(),
                        1000 * Quantile(probes.seconds, 0.5), 1000 * Quantile(probes.seconds, 1));
    EXPECT_GT(probes.answers.ok(), 0) << name;
    EXPECT_EQ(probes.answers.failed(), 0) << name << ": " << probes.answers.Failures();
  }

  // From the moment that the flood's last call has ended. A shared machine's speed drifts by a
  // third within a minute, so the replica takes turns with its twin, which was not flooded.
  void CheckRecovery(const Generator& generator, const Generator& twin, size_t callers) {
    constexpr int kTurns = 4;
    double after_per_s = 0;
    double twin_per_s = 0;
    for (int turn = 0; turn < kTurns; ++turn) {
      after_per_s += Capacity(generator, callers, kMeasuringSeconds / kTurns) / kTurns;
      twin_per_s += Capacity(twin, callers, kMeasuringSeconds / kTurns) / kTurns;
    }
    std::cout << Format("  afterward: %.1f calls/s (%.0f%% of its twin's), in %d MiB\n",
                        after_per_s, 100 * after_per_s / twin_per_s, Mib("VmRSS:"));
    EXPECT_GT(after_per_s, kLeastRecoveredShare * twin_per_s);
    EXPECT_THAT(replica_->Metrics(), testing::HasSubstr("\nfurrow_calls_in_flight 0\n"));
  }

  CoreSplit cores_;
  StorePlace place_{"sqlite"};
  StorePlace twin_place_{"sqlite"};
  Credentials credentials_;
  std::string secret_ = credentials_.NewToken("flood", "predict", "");
  ReservedPort metrics_port_;
  std::optional<Replica> replica_;
  std::optional<Replica> twin_;
  double sustainable_per_s_ = 0;
  Generator::Report flood_;
};

TEST_F(OverloadBench, HeavyCalls) {
  Flood("PredictSoilProperties", SoilPropertiesRequest(kMaxRows), /*callers=*/2);
  ExpectTenfoldAndQuickRefusals();
}

// The most work that a small request can ask for.
TEST_F(OverloadBench, CallsJustUnder8KiB) {
  const v1::PredictSoilPropertiesRequest request = SoilPropertiesRequest(/*rows=*/400);
  ASSERT_LT(request.ByteSizeLong(), kSmallRequestBytes);
  Flood("PredictSoilProperties", request, /*callers=*/4);
  ExpectTenfoldAndQuickRefusals();
}

// One of these costs about as much to send as to serve, so a generator on one core falls far short
// of ten times. It sends all that it can, in bursts of 20,000.
TEST_F(OverloadBench, CallsOfOneRow) { Flood("PredictFuel", FuelRequest(/*rows=*/1), 32); }

}  // namespace
}  // namespace furrow
