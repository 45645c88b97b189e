#pragma once

#include "engine/data/text.h"
#include "furrow/v1/model_service.grpc.pb.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "tests/support/await.h"
#include "tests/support/messages.h"
#include "tests/support/models/ask.h"
#include "tests/support/stores/place.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {

using Predictions = v1::PredictionService::Stub;
using Models = v1::ModelService::Stub;

// The standard deviation of the logarithm of a simulated job's fuel rate.
inline constexpr double kJobScatter = 0.1;

// A fuel model of 40 simulated jobs that burned so many times what a Machine does at work.
inline std::string FuelModel(double thirst, uint64_t seed = 1) {
  Random random(seed);
  std::vector<Line> jobs;
  for (int job = 0; job < 40; ++job) {
    const double seconds = 300 + 30.0 * job;
    const double l_per_h = Machine::kWorkingLPerH * thirst * std::exp(kJobScatter * Noise(random));
    jobs.push_back({{"total_time_s", seconds}, {"fuel_l", l_per_h * seconds / 3600}});
  }
  return Must(TrainOn({.task = "fuel"}, jobs));
}

// One replica on a loopback port.
class TrialReplica {
 public:
  explicit TrialReplica(const std::string& store)
      : server(Must(Server::Start({.listen = Address{"127.0.0.1", 0}, .store = store}))),
        channel(server->InProcessChannel()) {
    EXPECT_THAT(AddBuiltins(server->registry()), IsOk());
    server->Open();
  }

  // With the request in Protobuf's text format.
  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const std::string& text, const std::string& actor = "") const {
    grpc::ClientContext context;
    if (!actor.empty()) context.AddMetadata(kActorHeader, actor);
    Response response;
    const grpc::Status status =
        (Stub(channel, grpc::StubOptions()).*method)(&context, Parse<Request>(text), &response);
    if (status.ok()) return response;
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  }

  // The version that answers for the machine.
  uint32_t VersionFor(const std::string& machine, const std::string& ref = "farm",
                      const std::string& actor = "") const {
    const std::string request =
        Format("model: '%s' rows { machine_id: '%s' total_time_s: 900 }", ref, machine);
    return Must(Call(&Predictions::PredictFuel, request, actor)).model().version();
  }

  // Ten simulated minutes of work.
  v1::JobSummary LogJob(const std::string& machine, int job, double thirst = 1,
                        const std::string& ref = "farm") const {
    return Must(LogClient(channel).Run(
        Format("machine_id: '%s' job_id: 'j%d' model: '%s'", machine, job, ref),
        Machine(10'000).Thirst(thirst).Work(1200).Log()));
  }

  v1::Rollout Rollout(const std::string& name = "farm") const {
    return Must(Call(&Models::GetRollout, Format("name: '%s'", name)));
  }

  std::unique_ptr<Server> server;
  std::shared_ptr<grpc::Channel> channel;
};

class RolloutTest : public testing::TestWithParam<const char*> {
 protected:
  void Publish(std::string_view file, const std::string& name = "farm",
               const std::string& task = "fuel") {
    VersionStore& versions = one_.server->store().versions;
    ASSERT_THAT(versions.Import(Must(versions.Stage({name, task}, file, ""))), IsOk());
  }

  // farm@1 serves and is right, and farm@2 expects so many times as much.
  void PublishPair(double thirst) {
    Publish(FuelModel(1));
    Publish(FuelModel(thirst, /*seed=*/2));
  }

  absl::StatusOr<v1::Rollout> Start(const std::string& request) {
    return one_.Call(&Models::StartRollout, request);
  }

  v1::Change LatestChange() { return Must(one_.Call(&Models::ListChanges, "")).changes(0); }

  // Another replica, once it knows of the rollout.
  std::unique_ptr<TrialReplica> Another() {
    auto other = std::make_unique<TrialReplica>(place_.location());
    EXPECT_THAT(other->server->rollouts().Refresh(), IsOk());
    return other;
  }

  StorePlace place_{GetParam()};
  TrialReplica one_{place_.location()};
};

// For what no statement decides.
class SqliteRolloutTest : public RolloutTest {};

}  // namespace furrow
