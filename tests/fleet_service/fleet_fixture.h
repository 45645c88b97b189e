#pragma once

#include <grpcpp/channel.h>

#include <regex>

#include "furrow/v1/fleet_service.grpc.pb.h"
#include "server/datasets/scan.h"
#include "server/fleet/fleet_worker.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "server/telemetry/sample_codec.h"
#include "tests/support/machine/machine.h"
#include "tests/support/messages.h"
#include "tests/support/stores/place.h"

namespace furrow {

using Fleets = v1::FleetService::Stub;
using FieldJobs = std::vector<v1::FieldJob>;

inline constexpr int64_t kMinuteMs = 60'000;
inline constexpr int64_t kHourMs = 60 * kMinuteMs;
inline constexpr int64_t kWholeDayMs = 24 * kHourMs;

// Two fields with a road between them, logged every five seconds.
inline Samples WorkingDay(int day = 0) {
  return Machine(5000, kMorningMs + day * kWholeDayMs).Field(16).Drive(4000, 8).Field(16).Log();
}

// One field, for about 40 minutes.
inline Samples OneField(int64_t start_ms = kMorningMs) {
  return Machine(5000, start_ms).Field(20).Log();
}

// A service with the fleet "farm", whose worker runs only when a test says so.
class FleetTest : public testing::TestWithParam<const char*> {
 protected:
  FleetTest() {
    EXPECT_THAT(AddBuiltins(server_->registry()), IsOk());
    server_->Open();
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Fleets::*method)(grpc::ClientContext*, const Request&,
                                                               Response*),
                                const std::type_identity_t<Request>& given) {
    Request request;
    request.CopyFrom(given);
    if constexpr (requires { request.fleet(); }) {
      if (request.fleet().empty()) request.set_fleet(fleet_);
    }
    grpc::ClientContext context;
    Response response;
    const grpc::Status status = (stub_.*method)(&context, request, &response);
    if (status.ok()) return response;
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  }

  // With the request in Protobuf's text format.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Fleets::*method)(grpc::ClientContext*, const Request&,
                                                               Response*),
                                const std::string& text = "") {
    return Call(method, Parse<Request>(text));
  }

  static void AddTo(v1::IngestSamplesRequest& request, const std::string& machine,
                    std::span<const logs::Sample> samples) {
    for (const logs::Sample& sample : samples) {
      v1::Sample* message = request.add_samples();
      WriteSample(sample, message);
      message->set_machine_id(machine);
    }
  }

  void Send(std::span<const logs::Sample> samples, const std::string& machine = "t1") {
    v1::IngestSamplesRequest request;
    AddTo(request, machine, samples);
    EXPECT_EQ(Must(Call(&Fleets::IngestSamples, request)).samples_stored(), samples.size());
  }

  void Describe(const std::string& machine) {
    Must(Call(&Fleets::PutMachines, "machines { " + machine + " }"));
  }

  void Sql(const std::string& statement) { ASSERT_THAT(store_.database.Run(statement), IsOk()); }

  // Runs rounds until no fleet has work, and lets none rest.
  void Work() {
    do {
      Sql("UPDATE furrow_fleets SET lease_end_ms = 0");
    } while (worker_.RunRound());
  }

  // As if so much time had passed since the jobs changed.
  void Pass(int64_t time_ms) {
    Sql(Format("UPDATE furrow_fleet_jobs SET due_ms = due_ms - %d WHERE due_ms > 0", time_ms));
    Sql("UPDATE furrow_fleets SET due_ms = 0");
    Work();
  }

  FieldJobs List(const std::string& request = "") {
    const auto page = Must(Call(&Fleets::ListFieldJobs, "page_size: 1000 " + request));
    return {page.jobs().begin(), page.jobs().end()};
  }

  FieldJobs Settle() {
    Must(Call(&Fleets::FinishJobs));
    Work();
    const v1::Fleet fleet = Must(Call(&Fleets::GetFleet));
    EXPECT_TRUE(fleet.settled()) << fleet.error();
    return List();
  }

  // The types of the events since the last call.
  std::vector<std::string> News() {
    const auto page =
        Must(Call(&Fleets::ListEvents, Format("page_size: 1000 after: '%s'", cursor_)));
    cursor_ = page.cursor();
    std::vector<std::string> types;
    for (const v1::FleetEvent& event : page.events()) types.push_back(event.type());
    return types;
  }

  Table Rows(const std::string& task = "fuel") {
    return Must(ReadDataset(store_.datasets, Must(store_.datasets.Get(fleet_ + "-" + task))));
  }

  std::string fleet_ = "farm";
  std::string cursor_;
  StorePlace place_{GetParam()};
  std::unique_ptr<Server> server_ = Must(Server::Start({.store = place_.location()}));
  Store& store_ = server_->store();
  Fleets stub_{server_->InProcessChannel()};
  Metrics metrics_{{}};
  FleetWorker worker_{{store_, server_->registry(), server_->rollouts(), metrics_,
                       /*alert_level_pct=*/99, std::chrono::hours(1)}};
};

// For what no statement decides.
class SqliteFleetTest : public FleetTest {};

inline std::vector<std::string> KindsOf(const FieldJobs& jobs) {
  std::vector<std::string> kinds;
  for (const v1::FieldJob& job : jobs) kinds.push_back(job.kind());
  return kinds;
}

// All but what depends on the order of arrival, or on the name of the fleet.
inline std::vector<std::string> FiguresOf(FieldJobs jobs) {
  static const std::regex kDataset("dataset \\S+-fuel");
  std::vector<std::string> figures;
  for (v1::FieldJob& job : jobs) {
    job.clear_job_id();
    job.clear_revision();
    job.mutable_summary()->clear_job_id();
    figures.push_back(std::regex_replace(job.DebugString(), kDataset, "its dataset"));
  }
  std::ranges::sort(figures);
  return figures;
}

}  // namespace furrow
