#include "server/fleet/round.h"

#include <spdlog/spdlog.h>

#include "engine/fleet/merge.h"
#include "engine/tasks/task.h"
#include "server/fleet/job_events.h"
#include "server/fleet/tables/events.h"
#include "server/fleet/training_rows.h"
#include "server/store/attempts.h"
#include "server/store/work_scope.h"
#include "server/telemetry/fuel_check.h"

namespace furrow {
namespace {

// A transaction of this many rows takes some tens of milliseconds.
constexpr size_t kRowsPerWrite = 200;

constexpr std::chrono::seconds kLongestStep(5);

absl::Status WorkerIsStopping() { return absl::CancelledError("its worker is stopping"); }

}  // namespace

VersionPtr FleetRound::ModelFor(const std::string& machine_id) const {
  return services_.rollouts.ChooseForJob(model_.ref, model_.serving,
                                         {.machine = machine_id, .caller = claimed_.name});
}

JobSetting FleetRound::SettingFor(const std::string& machine_id) const {
  return {fields_, ModelFor(machine_id), services_.alert_level_pct, now_ms_};
}

absl::Status FleetRound::Write(
    const std::function<absl::Status(tables::FleetWrite&, Events&)>& change) {
  Events events;
  RETURN_IF_ERROR(lease_.Write([&](tables::FleetWrite& write) {
    RETURN_IF_ERROR(change(write, events));
    for (const v1::FleetEvent& event : events) RETURN_IF_ERROR(tables::AddEvent(write, event));
    return absl::OkStatus();
  }));
  for (const v1::FleetEvent& event : events) services_.metrics.RecordFleetEvent(event.type());
  return absl::OkStatus();
}

absl::Status FleetRound::Flush() {
  if (stop_.stop_requested()) return WorkerIsStopping();
  if (queued_.empty() && !lease_.NeedsRenewal()) return absl::OkStatus();
  RETURN_IF_ERROR(Write([&](tables::FleetWrite& write, Events& events) {
    for (MachineChange& change : queued_) {
      RETURN_IF_ERROR(tables::SaveMachine(write, change.machine));
      for (const tables::Block& block : change.blocks) {
        RETURN_IF_ERROR(tables::SaveBlock(write, change.machine.key, block));
      }
      for (const tables::Job& job : change.jobs.deleted)
        RETURN_IF_ERROR(tables::DeleteJob(write, job));
      for (tables::Job& job : change.jobs.saved) {
        const bool goes_on = job.due_ms > 0 && !job.superseded && !job.notes.ended();
        if (goes_on) std::ranges::move(UrgentEvents(job), std::back_inserter(events));
        RETURN_IF_ERROR(tables::SaveJob(write, job));
      }
    }
    return absl::OkStatus();
  }));
  queued_.clear();
  queued_rows_ = 0;
  now_ms_ = lease_.fleet().read_ms;
  return absl::OkStatus();
}

absl::Status FleetRound::Queue(MachineChange change) {
  queued_rows_ += 1 + change.blocks.size() + change.jobs.saved.size();
  queued_.push_back(std::move(change));
  return queued_rows_ >= kRowsPerWrite ? Flush() : absl::OkStatus();
}

absl::Status FleetRound::AddSamples(const Arrivals::OfMachine& arrived) {
  std::vector<logs::Sample> samples;
  samples.reserve(arrived.samples);
  for (const std::string_view run : arrived.runs) RETURN_IF_ERROR(fleet::UnpackRun(run, samples));
  fleet::Merge(samples);
  for (std::span<const logs::Sample> fresh = samples; !fresh.empty();) {
    const JobSetting setting = SettingFor(std::string(arrived.id));
    ASSIGN_OR_RETURN(tables::Machine machine,
                     tables::GetMachine(lease_.database(), claimed_, arrived.id));
    ASSIGN_OR_RETURN(MachineChange change,
                     Timeline(lease_, setting, std::move(machine)).Add(fresh));
    if (change.too_late > 0) services_.metrics.RecordFleetSamples("too_late", change.too_late);
    if (!change.blocks.empty()) RETURN_IF_ERROR(Queue(std::move(change)));
    if (!fresh.empty() || lease_.NeedsRenewal()) RETURN_IF_ERROR(Flush());
  }
  return absl::OkStatus();
}

absl::Status FleetRound::Repeat(const std::function<absl::StatusOr<bool>()>& step) {
  for (const auto end = sql::Clock::now() + kLongestStep; sql::Clock::now() < end;) {
    if (stop_.stop_requested()) return WorkerIsStopping();
    ASSIGN_OR_RETURN(const bool more, step());
    if (!more) return absl::OkStatus();
  }
  outcome_.more = true;
  return absl::OkStatus();
}

absl::Status FleetRound::RedoMachines() {
  return Repeat([&]() -> absl::StatusOr<bool> {
    constexpr size_t kMachinesPerRead = 20;
    ASSIGN_OR_RETURN(std::vector<tables::Machine> machines,
                     tables::MachinesToRedo(lease_.database(), claimed_, kMachinesPerRead));
    const bool any = !machines.empty();
    for (tables::Machine& machine : machines) {
      const JobSetting setting = SettingFor(machine.id);
      ASSIGN_OR_RETURN(MachineChange change, Timeline(lease_, setting, std::move(machine)).Redo());
      RETURN_IF_ERROR(Queue(std::move(change)));
      if (lease_.NeedsRenewal()) RETURN_IF_ERROR(Flush());
    }
    RETURN_IF_ERROR(Flush());
    return any;
  });
}

// As a streamed job is, so that the model's live error and the alerts cover both.
void FleetRound::Count(const tables::Job& job) const {
  const v1::JobSummary& summary = job.message.summary();
  services_.metrics.RecordJob(
      {.stored = "fleet",
       .alert = summary.alert(),
       .sensor_fault = summary.sensor_fault(),
       .corrections = {summary.corrections().begin(), summary.corrections().end()}});
  const VersionPtr model = ModelFor(summary.machine_id());
  if (summary.model().name() == model->name && summary.model().version() == model->number) {
    services_.metrics.RecordAnswers("IngestSamples", *model, AnswersOf(summary));
  }
  services_.rollouts.RecordJob(*model, [&] { return TrialQueryOf(summary); });
}

absl::Status FleetRound::PublishJobs(int64_t due_by_ms) {
  return Repeat([&]() -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(tables::Jobs jobs,
                     tables::JobsDueBy(lease_.database(), claimed_, due_by_ms, kRowsPerWrite));
    if (jobs.empty()) return false;
    std::vector<const tables::Job*> new_jobs;
    RETURN_IF_ERROR(Write([&](tables::FleetWrite& write, Events& events) {
      for (tables::Job& job : jobs) {
        if (job.message.revision() == 0 && !job.superseded) new_jobs.push_back(&job);
        std::ranges::move(PublishJob(job), std::back_inserter(events));
        RETURN_IF_ERROR(tables::SaveJob(write, job));
      }
      return absl::OkStatus();
    }));
    for (const tables::Job* job : new_jobs) Count(*job);
    return true;
  });
}

absl::Status FleetRound::FileJobs(KeyCache& keys) {
  for (const std::string_view task : {task_name::kFuel, task_name::kTraction}) {
    absl::Status filed =
        Repeat([&] { return FileSomeJobs(lease_, services_.store.datasets, keys, task); });
    if (IsLeaseLost(filed) || absl::IsUnavailable(filed)) return filed;
    outcome_.filing.Update(filed);
  }
  return absl::OkStatus();
}

absl::StatusOr<FleetRound::Outcome> FleetRound::Run(KeyCache& keys) {
  const WorkScope round;
  Arrivals arrivals;
  RETURN_IF_ERROR(arrivals.Read(lease_));
  for (const Arrivals::OfMachine& machine : arrivals.machines())
    RETURN_IF_ERROR(AddSamples(machine));
  RETURN_IF_ERROR(Flush());
  RETURN_IF_ERROR(arrivals.Remove(lease_));
  if (arrivals.damaged() > 0) {
    services_.metrics.RecordFleetSamples("damaged", arrivals.damaged());
    spdlog::error("fleet {} lost {} samples that were damaged in the store", claimed_.name,
                  arrivals.damaged());
  }
  RETURN_IF_ERROR(RedoMachines());

  // A job that a waiting batch may still change has not been quiet.
  const bool closing = claimed_.close_ms > claimed_.closed_ms && !outcome_.more &&
                       arrivals.first_left_ms() > claimed_.close_ms;
  RETURN_IF_ERROR(
      PublishJobs(closing ? tables::kNever : std::min(claimed_.read_ms, arrivals.first_left_ms())));
  RETURN_IF_ERROR(FileJobs(keys));
  if (closing && !outcome_.more && outcome_.filing.ok()) outcome_.closed_ms = claimed_.close_ms;

  RETURN_IF_ERROR(Repeat([&]() -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const int64_t expiry_ms, tables::NextExpiry(lease_.database(), claimed_));
    if (expiry_ms > claimed_.read_ms) return false;
    RETURN_IF_ERROR(lease_.Write(tables::ExpireSomeBlocks));
    return true;
  }));
  outcome_.more = outcome_.more || arrivals.first_left_ms() != tables::kNever;
  return outcome_;
}

}  // namespace furrow
