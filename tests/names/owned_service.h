#pragma once

#include "engine/data/text.h"
#include "furrow/v1/model_service.pb.h"
#include "furrow/v1/training_service.pb.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "tests/support/await.h"
#include "tests/support/models/ask.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/stores/place.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/raw_call.h"

namespace furrow {

// Simulated jobs of one machine, as a file for the task `fuel`.
inline std::string JobsCsv(const std::string& machine, double l_per_h, int count = 12) {
  std::string csv = "machine_id,rated_power_kw,total_time_s,fuel_l\n";
  for (int job = 0; job < count; ++job) {
    const double hours = 1 + job / 4.0;
    csv += Format("%s,100,%g,%g\n", machine, 3600 * hours, l_per_h * hours * (1 + job % 3 / 50.0));
  }
  return csv;
}

// A service with the owners north, south and shared, and an operator. It has no worker at first.
class OwnedServiceTest : public testing::TestWithParam<const char*> {
 protected:
  OwnedServiceTest() {
    EXPECT_THAT(AddBuiltins(server_->registry()), IsOk());
    server_->Open();
  }

  void AddWorker() { worker_.emplace(place_.location()); }

  RawReply Raw(const std::string& secret, const std::string& method,
               const std::string& request) const {
    return CallRaw(channel_, method.starts_with("inference.") ? method : "furrow.v1." + method,
                   request, {{"authorization", "Bearer " + secret}});
  }

  template <typename Reply>
  Reply Get(const std::string& secret, const std::string& method,
            const std::string& request) const {
    const RawReply raw = Raw(secret, method, request);
    Reply reply;
    if (!raw.status.ok() || !reply.ParseFromString(raw.bytes))
      throw std::runtime_error(method + ": " + raw.status.ToString());
    return reply;
  }

  static std::string Escaped(std::string_view bytes) {
    std::string text;
    for (const uint8_t byte : bytes) text += Format("\\%03o", byte);
    return text;
  }

  v1::Dataset UploadJobs(const std::string& secret, const std::string& dataset,
                         const std::string& csv) const {
    const std::string request = Format(
        "header { dataset: '%s' task: 'fuel' files { name: 'a.csv' size_bytes: %d } } data: '%s'",
        dataset, csv.size(), Escaped(csv));
    return Get<v1::UploadDatasetResponse>(secret, "TrainingService.UploadDataset", request)
        .dataset();
  }

  v1::Model ImportFuel(const std::string& secret, const std::string& name,
                       const std::string& file) const {
    return Get<v1::Model>(secret, "ModelService.ImportModel",
                          Format("header { name: '%s' size_bytes: %d } data: '%s'", name,
                                 file.size(), Escaped(file)));
  }

  // Of a simulated machine of 100 kW.
  static std::string FuelFile(double l_per_h, const TrainingSpec& spec = {.task = "fuel"}) {
    std::vector<Line> jobs = SteadyJobs(l_per_h);
    for (Line& job : jobs) job["rated_power_kw"] = 100.0;
    return Must(TrainOn(spec, jobs));
  }

  v1::Job Finished(const std::string& id) const {
    v1::Job job;
    Await("a job to end", [&] {
      job = Get<v1::Job>(operator_, "TrainingService.GetJob", Format("id: '%s'", id));
      return job.has_end_time();
    });
    return job;
  }

  StorePlace place_{GetParam()};
  Credentials credentials_;
  std::string operator_ = credentials_.NewToken("operator", "admin");
  std::string north_ = credentials_.NewToken("north", "admin", "north");
  std::string south_ = credentials_.NewToken("south", "admin", "south");
  std::string shared_ = credentials_.NewToken("agronomist", "admin", "shared");
  std::unique_ptr<Server> server_ =
      Must(Server::Start({.listen = Address{"127.0.0.1", 0},
                          .http = Address{"127.0.0.1", 0},
                          .store = place_.location(),
                          .shared_owner = "shared",
                          .access = {.tokens = credentials_.Path("tokens")}}));
  std::shared_ptr<grpc::Channel> channel_ = ChannelTo(server_->options().listen->ToString());
  std::optional<Replica> worker_;  // another replica
};

}  // namespace furrow
