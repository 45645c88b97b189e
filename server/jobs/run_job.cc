#include "server/jobs/run_job.h"

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <unistd.h>

#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "furrow/server/job_process.pb.h"
#include "server/jobs/confine.h"
#include "server/jobs/job_inputs.h"

namespace furrow {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressPause(100);

class EventWriter {
 public:
  // Takes the standard output for itself, as a library may print there.
  EventWriter() : socket_(dup(STDOUT_FILENO)) { dup2(STDERR_FILENO, STDOUT_FILENO); }

  bool Write(const job_process::Event& event) const {
    return google::protobuf::util::SerializeDelimitedToFileDescriptor(event, socket_);
  }

  bool Report(const TrainingProgress& progress) {
    // A stage may be shorter than the pause, so its first loss does not wait.
    const bool has_loss = std::isfinite(progress.loss);
    const bool is_news = progress.stage != stage_ || (has_loss && !told_loss_);
    if (!is_news && Clock::now() < next_report_) return true;
    next_report_ = Clock::now() + kProgressPause;
    stage_ = progress.stage;
    told_loss_ = has_loss;
    job_process::Event event;
    event.mutable_progress()->set_stage(progress.stage);
    event.mutable_progress()->set_fraction(progress.fraction);
    if (has_loss) event.mutable_progress()->set_loss(progress.loss);
    return Write(event);
  }

 private:
  int socket_;
  std::string stage_;
  bool told_loss_ = false;
  Clock::time_point next_report_;
};

absl::StatusOr<TrainingPlan> Plan(JobInputs& inputs) {
  const std::string_view builtin = BuiltinFileOf(inputs.spec.task);
  return TrainingPlan::Make(std::move(inputs.spec), std::move(inputs.rows), builtin,
                            {inputs.start_file, inputs.start_held_out});
}

void WriteTrained(Reported reported, uint32_t serving_number, job_process::Trained* result) {
  Trained& trained = reported.trained;
  result->set_file(std::move(trained.file));
  result->set_held_out(std::move(trained.held_out));
  result->set_report(reported.report.SerializeAsString());
  stored::AgainstServing& against = *result->mutable_against_serving();
  against.set_serving_version(serving_number);
  against.mutable_comparisons()->Assign(trained.against_serving.begin(),
                                        trained.against_serving.end());
}

absl::Status RunJob(JobInputs inputs, size_t threads, EventWriter& events,
                    job_process::Event* last) {
  if (inputs.unchanged_since != 0) {
    last->set_unchanged(inputs.unchanged_since);
    return absl::OkStatus();
  }
  events.Report({"checking the rows"});
  ASSIGN_OR_RETURN(TrainingPlan plan, Plan(inputs));
  const Serving earlier{inputs.serving_file, inputs.serving_held_out};
  const Serving* serving = inputs.serving_number == 0 ? nullptr : &earlier;
  const auto report = [&](const TrainingProgress& progress) { return events.Report(progress); };
  Reported reported;
  if (inputs.study) {
    ASSIGN_OR_RETURN(const Study study, Study::Make(std::move(plan), *std::move(inputs.study)));
    ASSIGN_OR_RETURN(const std::vector<study::Order> orders, study.Next(inputs.outcomes));
    for (const study::Order& order : orders)
      last->mutable_round()->add_orders(order.SerializeAsString());
    if (!orders.empty()) {
      last->mutable_round()->set_fits_planned(
          std::max(study.fit_count(), inputs.outcomes.size() + orders.size()));
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(reported, study.Finish(std::move(inputs.outcomes), report, serving));
  } else {
    ASSIGN_OR_RETURN(reported, TrainAndReport(plan, threads, report, serving));
  }
  events.Report({"publishing", 1});
  WriteTrained(std::move(reported), inputs.serving_number, last->mutable_trained());
  last->mutable_trained()->set_rows_digest(inputs.rows_digest);
  return absl::OkStatus();
}

absl::Status RunFits(JobInputs inputs, EventWriter& events) {
  ASSIGN_OR_RETURN(TrainingPlan plan, Plan(inputs));
  ASSIGN_OR_RETURN(const Study study,
                   Study::Make(std::move(plan), inputs.study.value_or(StudySpec())));
  google::protobuf::io::FileInputStream orders(STDIN_FILENO);
  for (study::Order order;
       google::protobuf::util::ParseDelimitedFromZeroCopyStream(&order, &orders, nullptr);
       order.Clear()) {
    job_process::Event event;
    *event.mutable_outcome() = study.Run(order);
    if (!events.Write(event)) break;
  }
  return absl::OkStatus();
}

absl::Status WriteLast(const EventWriter& events, const absl::Status& status,
                       job_process::Event& last) {
  if (!status.ok()) {
    last.mutable_failure()->set_code(status.raw_code());
    last.mutable_failure()->set_message(std::string(status.message()));
  }
  return events.Write(last) ? absl::OkStatus() : absl::UnavailableError("the worker has gone");
}

}  // namespace

absl::Status RunJobProcess(const std::string& store_location, const std::string& job_id,
                           const JobLimits& limits) {
  EventWriter events;
  job_process::Event last;
  const absl::Status status = [&]() -> absl::Status {
    RETURN_IF_ERROR(ConfineThisProcess(limits));
    events.Report({"reading the rows"});
    ASSIGN_OR_RETURN(JobInputs inputs, AwaitInputs(store_location, job_id, Needs::kAll));
    return RunJob(std::move(inputs), limits.threads, events, &last);
  }();
  return WriteLast(events, status, last);
}

absl::Status RunFitsProcess(const std::string& store_location, const std::string& job_id,
                            const JobLimits& limits) {
  EventWriter events;
  const absl::Status status = [&]() -> absl::Status {
    RETURN_IF_ERROR(ConfineThisProcess(limits));
    ASSIGN_OR_RETURN(JobInputs inputs, AwaitInputs(store_location, job_id, Needs::kRows));
    return RunFits(std::move(inputs), events);
  }();
  job_process::Event last;
  return status.ok() ? status : WriteLast(events, status, last);
}

}  // namespace furrow
