#include "mixed_load.h"

#include "durations.h"
#include "engine/data/text.h"
#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/requests.h"

namespace furrow {
namespace {

using std::chrono::milliseconds;
using std::this_thread::sleep_for;
using PredictionStub = v1::PredictionService::Stub;

// These only turn a hang into a failure.
constexpr std::chrono::seconds kCallPatience(60);
constexpr std::chrono::minutes kJobPatience(3);

constexpr milliseconds kRetryPause(100);

// A job of ten minutes then takes about two seconds.
constexpr size_t kChunkSamples = 20;
constexpr milliseconds kChunkPause(60);

template <typename Stub, typename Request, typename Reply>
absl::StatusOr<Reply> CallOnce(const SharedChannel& channel,
                               grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                            Reply*),
                               const Request& request) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kCallPatience);
  Stub stub(channel, grpc::StubOptions());
  Reply reply;
  RETURN_IF_ERROR(FromGrpc((stub.*method)(&context, request, &reply)));
  return reply;
}

// Makes the attempt again after each error that the manual says may pass, and tells `on_error`.
template <typename Attempt, typename OnError>
absl::Status Persist(const Attempt& attempt, const OnError& on_error) {
  const Clock::time_point deadline = Clock::now() + kCallPatience;
  while (true) {
    absl::Status status = attempt();
    const bool may_pass = absl::IsUnavailable(status) || absl::IsResourceExhausted(status) ||
                          absl::IsCancelled(status);
    if (!may_pass || Clock::now() > deadline) return status;
    on_error(status);
    sleep_for(kRetryPause);
  }
}

// Goes on from `last`, the latest reply, to the job's end.
absl::Status StreamTheRest(const SharedChannel& channel, const Fleet::Job& job,
                           v1::StreamLogResponse& last) {
  LogClient client(channel);
  ASSIGN_OR_RETURN(last, client.Open(job.opening + " dataset: 'fleet'", last.resume_token()));
  while (!last.finished()) {
    sleep_for(kChunkPause);
    const auto rest = std::span(job.samples).subspan(last.sequence() * kChunkSamples);
    const auto chunk = rest.first(std::min(kChunkSamples, rest.size()));
    ASSIGN_OR_RETURN(last,
                     client.Send(Chunk(last.sequence() + 1, chunk, chunk.size() == rest.size())));
  }
  return absl::OkStatus();
}

void StopAll(std::vector<std::jthread>& threads) {
  for (std::jthread& thread : threads) thread.request_stop();
  threads.clear();
}

}  // namespace

Predictions::Predictions(const SharedChannel& channel) {
  const auto repeat = [&](auto method, const auto& request, milliseconds pause) {
    threads_.emplace_back([=, this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); sleep_for(pause)) {
        calls_.Add(CallOnce(channel, method, request).status());
      }
    });
  };
  repeat(&PredictionStub::PredictFuel, FuelRequest(/*rows=*/1), milliseconds(1));
  repeat(&PredictionStub::PredictSoilTemperature,
         SoilTemperatureRequest(/*sites=*/20, /*reading_c=*/10), milliseconds(50));
  repeat(&PredictionStub::PredictTable,
         Parse<v1::PredictTableRequest>(
             "model: 'm' columns { name: 'a' numbers: 1 } columns { name: 'b' numbers: 2 }"),
         milliseconds(2));
}

const CallTally& Predictions::Finish() {
  StopAll(threads_);
  return calls_;
}

Fleet::Fleet(SharedChannel channel, int machines) : channel_(std::move(channel)) {
  for (int machine = 0; machine < machines; ++machine) {
    threads_.emplace_back([this, machine](const std::stop_token& stop) {
      while (!stop.stop_requested()) Stream(NewJob(machine));
    });
  }
}

// Of different lengths, so that the machines do not keep step.
Fleet::Job& Fleet::NewJob(int machine) {
  const std::lock_guard lock(mutex_);
  const int number = static_cast<int>(jobs_.size());
  return jobs_.emplace_back(Job{
      .opening =
          Format("machine_id: 'machine-%d' job_id: 'job-%d' rated_power_kw: 140", machine, number),
      .samples = Machine().Stand(1 + number % 60).Field(3 + number % 5).Log()});
}

void Fleet::Stream(Job& job) {
  v1::StreamLogResponse last;
  job.status = Persist([&] { return StreamTheRest(channel_, job, last); },
                       [&](const absl::Status& status) { breaks_.Add(status); });
  job.summary = last.summary();
}

const std::list<Fleet::Job>& Fleet::Finish() {
  StopAll(threads_);
  return jobs_;
}

Training::Training(SharedChannel channel, int at_once) : channel_(std::move(channel)) {
  for (int client = 0; client < at_once; ++client) {
    threads_.emplace_back([this, client](const std::stop_token& stop) {
      for (int i = 0; !stop.stop_requested(); ++i) RunJob(Format("%d-%d", client, i));
    });
  }
}

void Training::RunJob(const std::string& request_id) {
  const auto request = Parse<v1::CreateJobRequest>(Format(
      "model: 'trained' dataset: 'plane' spec { %s } request_id: '%s'", kSlowSpec, request_id));
  absl::StatusOr<v1::Job> job;
  const auto create = [&] {
    job = CallOnce(channel_, &TrainingStub::CreateJob, request);
    return job.status();
  };
  calls_.Add(Persist(create, [](const absl::Status& /*status*/) {}));
  const Clock::time_point deadline = Clock::now() + kJobPatience;
  for (; job.ok() && !job->has_end_time() && Clock::now() < deadline; sleep_for(kRetryPause)) {
    v1::GetJobRequest get;
    get.set_id(job->id());
    job = CallOnce(channel_, &TrainingStub::GetJob, get);
    calls_.Add(job.status());
  }
  const std::lock_guard lock(mutex_);
  if (job.ok()) jobs_.push_back(*job);
}

const std::vector<v1::Job>& Training::Finish() {
  StopAll(threads_);
  return jobs_;
}

}  // namespace furrow
