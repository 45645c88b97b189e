// What a token costs: its check alone, and a whole prediction of one row over loopback. The kinds
// take turns, so that a busy machine slows them alike. Each figure is a median.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>

#include "../sign_on/stored_tokens.h"
#include "engine/data/text.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "server/access/access.h"
#include "server/access/jwt/verifier.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

constexpr int kCheckRounds = 1000;
constexpr int kCalls = 50'000;

struct Kind {
  std::string name;
  std::string token;
  std::vector<double> first_us;
  std::vector<double> check_us;
  std::vector<double> call_us;
};

template <typename Work>
double MicrosecondsEach(int times, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  for (int time = 0; time < times; ++time) {
    if (!work()) throw std::runtime_error("a token was refused");
  }
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / times;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool Predict(v1::PredictionService::Stub& stub, const std::string& authorization) {
  v1::PredictFuelRequest request;
  request.add_rows()->set_rated_power_kw(140);
  request.mutable_rows(0)->set_total_time_s(3600);
  grpc::ClientContext context;
  context.AddMetadata("authorization", authorization);
  v1::PredictFuelResponse response;
  return stub.PredictFuel(&context, request, &response).ok();
}

void MeasureChecks(const AccessOptions& options, std::vector<Kind>& kinds) {
  const jwt::KeySet keys = Must(jwt::KeySet::Parse(Stored("keys.json")));
  const jwt::ClaimRules rules = Must(jwt::ClaimRules::From(options));
  const auto access = Must(Access::Load(options));
  for (int round = 0; round < kCheckRounds; ++round) {
    for (Kind& kind : kinds) {
      const std::string header = "Bearer " + kind.token;
      const auto check = [&] { return access->Authenticate(header).ok(); };
      const auto check_anew = [&] {
        return jwt::Verifier(keys, rules, [] {}).Authenticate(kind.token, kStoredStart).ok();
      };
      // A file's token has no cache, so its first check is like any other.
      kind.first_us.push_back(kind.name == "file" ? MicrosecondsEach(500, check)
                                                  : MicrosecondsEach(2, check_anew));
      kind.check_us.push_back(MicrosecondsEach(500, check));
    }
  }
}

void MeasureCalls(const AccessOptions& options, std::vector<Kind>& kinds) {
  const auto server = Must(Server::Start({.listen = Address{"127.0.0.1", 0}, .access = options}));
  if (!AddBuiltins(server->registry()).ok()) throw std::runtime_error("the models did not load");
  server->Open();
  v1::PredictionService::Stub stub(ChannelTo(server->options().listen->ToString()));
  // In a fixed order, one kind would keep meeting the scheduler's turns.
  std::mt19937 random(1);
  for (int call = 0; call < kCalls; ++call) {
    Kind& kind = kinds[random() % kinds.size()];
    const std::string header = "Bearer " + kind.token;
    kind.call_us.push_back(MicrosecondsEach(1, [&] { return Predict(stub, header); }));
  }
}

void Run() {
  const ScratchFolder folder;
  const NewToken file_token = Must(MakeToken({"erp", scope::kPredict, "north"}));
  AccessOptions options = OptionsForStoredTokens();
  options.tokens = folder.Write("tokens", file_token.line);
  std::vector<Kind> kinds = {{"file", file_token.secret}};
  for (const std::string name : {"es256", "eddsa", "rs256", "rs256-groups"}) {
    kinds.push_back({name, Stored(name + ".jwt")});
  }
  MeasureChecks(options, kinds);
  MeasureCalls(options, kinds);
  std::cout << "token          bytes  first check, us  later checks, us  whole call, us\n";
  for (const Kind& kind : kinds) {
    std::cout << Format("%-13s %6d %16.2f %17.3f %15.1f\n", kind.name, kind.token.size(),
                        Median(kind.first_us), Median(kind.check_us), Median(kind.call_us));
  }
}

}  // namespace
}  // namespace furrow

int main() { furrow::Run(); }
