#include "server/jobs/run_job.h"

#include <google/protobuf/util/delimited_message_util.h>
#include <unistd.h>

#include <thread>

#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "engine/model/training.h"
#include "furrow/server/job_process.pb.h"
#include "server/datasets/scan.h"
#include "server/jobs/confine.h"
#include "server/jobs/spec.h"
#include "server/store/store.h"

namespace furrow {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressPause(100);

// Long enough for a database to restart.
constexpr std::chrono::minutes kStoreWait(2);

class EventWriter {
 public:
  // Takes the standard output for itself, as a library may print there.
  EventWriter() : pipe_(dup(STDOUT_FILENO)) { dup2(STDERR_FILENO, STDOUT_FILENO); }

  bool Write(const job_process::Event& event) const {
    return google::protobuf::util::SerializeDelimitedToFileDescriptor(event, pipe_);
  }

  bool Report(const TrainingProgress& progress) {
    if (Clock::now() < next_report_ && progress.stage == stage_) return true;
    next_report_ = Clock::now() + kProgressPause;
    stage_ = progress.stage;
    job_process::Event event;
    event.mutable_progress()->set_stage(progress.stage);
    event.mutable_progress()->set_fraction(progress.fraction);
    if (std::isfinite(progress.loss)) event.mutable_progress()->set_loss(progress.loss);
    return Write(event);
  }

 private:
  int pipe_;
  std::string stage_;
  Clock::time_point next_report_;
};

struct Inputs {
  TrainingSpec spec;
  Table rows{0};
  // Of the version that serves now; 0 and empty if there is none that loads.
  uint32_t serving_number = 0;
  std::string serving_file;
  std::string serving_held_out;
};

absl::Status ReadServing(Store& store, const std::string& name, Inputs& inputs) {
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(name));
  ASSIGN_OR_RETURN(const auto record, store.versions.Find(name, TargetOf(aliases, kDefaultAlias)));
  if (!record) return absl::OkStatus();
  ASSIGN_OR_RETURN(inputs.serving_file, store.versions.ReadFile(*record));
  ASSIGN_OR_RETURN(inputs.serving_held_out, store.versions.ReadHeldOut(*record));
  if (Model::Load(inputs.serving_file).ok()) inputs.serving_number = record->number;
  return absl::OkStatus();
}

absl::StatusOr<Inputs> ReadInputs(Store& store, const std::string& job_id) {
  ASSIGN_OR_RETURN(const JobRecord job, store.jobs.Get(job_id));
  v1::TrainingSpec spec;
  if (!spec.ParseFromString(job.spec)) return absl::DataLossError("the job's spec is damaged");
  Inputs inputs{ToEngineSpec(job.dataset.task, spec)};
  // NOT_FOUND means that it was replaced and deleted just now.
  const absl::Status serving = ReadServing(store, job.model, inputs);
  if (!absl::IsNotFound(serving)) RETURN_IF_ERROR(serving);
  ASSIGN_OR_RETURN(inputs.rows, ReadDataset(store.datasets, job.dataset));
  return inputs;
}

absl::StatusOr<Inputs> AwaitInputs(const std::string& store_location, const std::string& job_id) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::At(store_location));
  const Clock::time_point deadline = Clock::now() + kStoreWait;
  while (true) {
    absl::StatusOr<Inputs> inputs = ReadInputs(*store, job_id);
    if (!absl::IsUnavailable(inputs.status()) || Clock::now() > deadline) return inputs;
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

absl::Status Run(Inputs inputs, size_t threads, EventWriter& events, job_process::Trained* result) {
  events.Report({"checking the rows"});
  const std::string_view builtin = BuiltinFileOf(inputs.spec.task);
  ASSIGN_OR_RETURN(const TrainingPlan plan,
                   TrainingPlan::Make(std::move(inputs.spec), std::move(inputs.rows), builtin));
  const Serving serving{inputs.serving_file, inputs.serving_held_out};
  const auto report = [&](const TrainingProgress& progress) { return events.Report(progress); };
  ASSIGN_OR_RETURN(Trained trained,
                   Train(plan, threads, report, inputs.serving_number == 0 ? nullptr : &serving));
  events.Report({"publishing", 1});
  result->set_file(std::move(trained.file));
  result->set_held_out(std::move(trained.held_out));
  stored::AgainstServing& against = *result->mutable_against_serving();
  against.set_serving_version(inputs.serving_number);
  against.mutable_comparisons()->Assign(trained.against_serving.begin(),
                                        trained.against_serving.end());
  return absl::OkStatus();
}

}  // namespace

absl::Status RunJobProcess(const std::string& store_location, const std::string& job_id,
                           const JobLimits& limits) {
  EventWriter events;
  job_process::Event last;
  const absl::Status status = [&]() -> absl::Status {
    RETURN_IF_ERROR(ConfineThisProcess(limits));
    events.Report({"reading the rows"});
    ASSIGN_OR_RETURN(Inputs inputs, AwaitInputs(store_location, job_id));
    return Run(std::move(inputs), limits.threads, events, last.mutable_trained());
  }();
  if (!status.ok()) {
    last.mutable_failure()->set_code(status.raw_code());
    last.mutable_failure()->set_message(std::string(status.message()));
  }
  return events.Write(last) ? absl::OkStatus() : absl::UnavailableError("the worker has gone");
}

}  // namespace furrow
