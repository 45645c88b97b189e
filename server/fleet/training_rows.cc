#include "server/fleet/training_rows.h"

#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "engine/tasks/task.h"
#include "server/datasets/append.h"
#include "server/datasets/stored_table.h"
#include "server/fleet/tables/jobs.h"
#include "server/store/digest.h"
#include "server/telemetry/job_row.h"
#include "server/telemetry/job_storage.h"

namespace furrow {
namespace {

// A revision is a row of its own, as its job's earlier one may have the same start.
void NameRows(const v1::FieldJob& job, Table& rows) {
  std::ranges::fill(rows.Edit<std::string>(quantity::kId.name),
                    Format("%s.%d", job.job_id(), job.revision()));
}

absl::Status CheckFitsDataset(const v1::JobSummary& summary, const Table& row, bool only_rated) {
  if (only_rated && !summary.has_rated_power_kw()) {
    return absl::InvalidArgumentError(
        "its machine has no rated_power_kw, and training needs that of every job or of none.");
  }
  return CheckTrainable(summary, row);
}

// Says in the job's summary what became of it, if it measured any fuel or energy.
Table FuelRow(const std::string& dataset, bool only_rated, v1::FieldJob& job) {
  v1::JobSummary& summary = *job.mutable_summary();
  if (!summary.has_fuel_l() && !summary.has_energy_kwh()) return Table();
  Table row = WithoutAbsent(WholeRow(summary));
  if (const absl::Status fit = CheckFitsDataset(summary, row, only_rated); !fit.ok()) {
    if (summary.stored() != "left_out") MarkLeftOut(dataset, fit, &summary);
    return Table();
  }
  summary.set_stored("added");
  row.Edit<std::string>("kind")[0] = job.kind();
  if (!job.field_id().empty()) row.Edit<std::string>("field_id")[0] = job.field_id();
  return row;
}

absl::StatusOr<Table> PassRows(const std::string& dataset, tables::Job& job) {
  stored::Table passes;
  if (job.notes.passes().empty() || !passes.ParseFromString(job.notes.passes())) return Table();
  job.message.mutable_summary()->set_traction_rows(passes.rows());
  return DecodeTable({dataset}, std::exchange(*job.notes.mutable_passes(), ""), passes.rows());
}

// What has become of a job's rows in `dataset`. Empty if it has none there.
absl::StatusOr<std::vector<RowState>> FiledStates(DatasetStore& datasets,
                                                  const DatasetRecord& dataset,
                                                  const tables::Job& job) {
  const auto filed = job.notes.filed().find(dataset.task);
  if (filed == job.notes.filed().end() || filed->second.dataset_id() != dataset.id) {
    return std::vector<RowState>();
  }
  return datasets.RowStates(dataset, {filed->second.first_row(), filed->second.rows()});
}

// The same if a user has corrected any of them, and otherwise empty. A job that was split from or
// joined of others has their samples, so it inherits their corrections.
absl::StatusOr<std::vector<RowState>> CorrectedStates(DatasetStore& datasets,
                                                      const DatasetRecord& dataset,
                                                      const tables::Job& job) {
  if (dataset.removed_rows == 0) return std::vector<RowState>();
  ASSIGN_OR_RETURN(std::vector<RowState> states, FiledStates(datasets, dataset, job));
  if (std::ranges::any_of(states, IsCorrected)) return states;
  if (!states.empty()) return std::vector<RowState>();
  ASSIGN_OR_RETURN(const tables::Jobs forerunners, tables::ForerunnersOf(datasets.session(), job));
  for (const tables::Job& forerunner : forerunners) {
    ASSIGN_OR_RETURN(const std::vector<RowState> theirs,
                     FiledStates(datasets, dataset, forerunner));
    std::ranges::copy_if(theirs, std::back_inserter(states), IsCorrected);
  }
  return states;
}

// Some jobs on their way into one dataset.
class Filing {
 public:
  Filing(tables::FleetLease& lease, std::string_view task)
      : lease_(lease),
        task_(task),
        of_fuel_(task == task_name::kFuel),
        bit_(of_fuel_ ? tables::kFuelUnfiled : tables::kTractionUnfiled),
        dataset_(FleetDataset(lease.fleet().name, task)) {}

  absl::StatusOr<bool> Run(DatasetStore& datasets, KeyCache& keys) {
    ASSIGN_OR_RETURN(jobs_, tables::UnfiledJobs(lease_.database(), lease_.fleet(), bit_));
    if (jobs_.empty()) return false;
    RETURN_IF_ERROR(HoldCorrectedJobs(datasets));
    RETURN_IF_ERROR(GatherRows());
    if (rows_.size() > 0) {
      absl::Status appended =
          AppendRows(datasets, {.dataset = dataset_,
                                .task = task_,
                                .request_id = "fleet " + RandomHex(32),
                                .table = rows_,
                                .place_of = [](size_t /*row*/) { return "a job of the fleet"; },
                                .key_cache = &keys,
                                .alongside = std::bind_front(&Filing::CommitIfCurrent, this),
                                .source = RowSource::kFleet,
                                .source_name = SourceName()})
              .status();
      if (!appended.ok() && !overtaken_) return appended;
      return true;
    }
    // Only a change of a dataset needs the store's write lock.
    const bool removes = std::ranges::any_of(
        jobs_, [&](const tables::Job& job) { return job.notes.filed().contains(task_); });
    const auto commit = [&](sql::Transaction& transaction) { return Commit(transaction, {}); };
    sql::Database& database = lease_.database();
    RETURN_IF_ERROR(removes ? database.Write(commit) : database.WriteApart(commit));
    return true;
  }

 private:
  std::string SourceName() const {
    const std::string first = jobs_.front().message.job_id();
    if (jobs_.size() == 1) return Format("job %s of the fleet", first);
    return Format("job %s and %d more of the fleet", first, jobs_.size() - 1);
  }

  // A user's word on a job's rows outlasts its revisions.
  absl::Status HoldCorrectedJobs(DatasetStore& datasets) {
    held_.assign(jobs_.size(), false);
    const absl::StatusOr<DatasetRecord> dataset = datasets.Get(dataset_);
    if (!dataset.ok())
      return absl::IsNotFound(dataset.status()) ? absl::OkStatus() : dataset.status();
    removals_seen_ = dataset->removals;
    for (size_t i = 0; i < jobs_.size(); ++i) {
      if (jobs_[i].superseded || dataset->task != task_) continue;
      ASSIGN_OR_RETURN(const std::vector<RowState> states,
                       CorrectedStates(datasets, *dataset, jobs_[i]));
      held_[i] = !states.empty();
      if (held_[i]) MarkHeld(states, jobs_[i]);
    }
    return absl::OkStatus();
  }

  void MarkHeld(const std::vector<RowState>& states, tables::Job& job) const {
    v1::JobSummary* summary = job.message.mutable_summary();
    if (!of_fuel_) {
      job.notes.clear_passes();
      MarkPassesCorrected(dataset_, std::ranges::count(states, RowState::kLive), summary);
    } else if (summary->stored().empty() || summary->stored() == "added") {
      (states.front() == RowState::kReplaced ? MarkCorrected : MarkRemoved)(dataset_, summary);
    }
  }

  absl::Status GatherRows() {
    only_rated_ =
        lease_.fleet().rated ||
        (of_fuel_ && std::ranges::any_of(jobs_, [](const tables::Job& job) {
           return !job.superseded && job.message.summary().has_rated_power_kw() &&
                  (job.message.summary().has_fuel_l() || job.message.summary().has_energy_kwh());
         }));
    std::vector<Table> parts(jobs_.size());
    size_t count = 0;
    for (size_t i = 0; i < jobs_.size(); ++i) {
      tables::Job& job = jobs_[i];
      if (!job.superseded && !held_[i]) {
        ASSIGN_OR_RETURN(parts[i], of_fuel_ ? FuelRow(dataset_, only_rated_, job.message)
                                            : PassRows(dataset_, job));
      }
      ranges_.push_back({std::exchange(count, count + parts[i].size()), parts[i].size()});
    }
    rows_ = Table(count);
    for (size_t i = 0; i < jobs_.size(); ++i) {
      if (parts[i].size() == 0) continue;
      NameRows(jobs_[i].message, parts[i]);
      CopyRows(parts[i], rows_, ranges_[i].first_row);
    }
    return absl::OkStatus();
  }

  // If a correction has come since the jobs were looked at, the next run looks again.
  absl::Status CommitIfCurrent(sql::Transaction& transaction, const DatasetRecord& dataset) {
    overtaken_ = dataset.removals != removals_seen_;
    if (overtaken_) return absl::FailedPreconditionError("the dataset was corrected meanwhile");
    return Commit(transaction, dataset);
  }

  absl::Status Commit(sql::Transaction& transaction, const DatasetRecord& dataset) const {
    return lease_.WriteIn(transaction, [&](tables::FleetWrite& write) {
      // The first job with a rated power puts out those without.
      if (std::exchange(write.fleet.rated, only_rated_) != only_rated_) {
        RETURN_IF_ERROR(tables::RefileFuelOfAll(write));
      }
      for (size_t i = 0; i < jobs_.size(); ++i) {
        tables::Job job = jobs_[i];
        const RowRange now = {dataset.rows - rows_.size() + ranges_[i].first_row, ranges_[i].rows};
        job.unfiled &= ~bit_;
        if (!held_[i]) RETURN_IF_ERROR(Replace(transaction, dataset.id, now, job));
        RETURN_IF_ERROR(tables::SaveJob(write, job));
      }
      return absl::OkStatus();
    });
  }

  absl::Status Replace(sql::Transaction& transaction, const std::string& dataset_id, RowRange now,
                       tables::Job& job) const {
    stored::FiledRows& filed = (*job.notes.mutable_filed())[task_];
    if (filed.rows() > 0) {
      ASSIGN_OR_RETURN(
          const bool corrected,
          RetireRows(transaction, filed.dataset_id(), {filed.first_row(), filed.rows()}, now.rows));
      // Its successors will look here.
      if (corrected && now.rows == 0) return absl::OkStatus();
    }
    filed.set_dataset_id(dataset_id);
    filed.set_first_row(now.first_row);
    filed.set_rows(now.rows);
    if (now.rows == 0) job.notes.mutable_filed()->erase(task_);
    return absl::OkStatus();
  }

  tables::FleetLease& lease_;
  std::string task_;
  bool of_fuel_;
  int64_t bit_;
  std::string dataset_;
  bool only_rated_ = false;
  tables::Jobs jobs_;
  std::vector<bool> held_;  // of each job: whether its rows stay as they are
  int64_t removals_seen_ = 0;
  bool overtaken_ = false;
  Table rows_;
  std::vector<RowRange> ranges_;  // of each job, in rows_
};

}  // namespace

std::string FleetDataset(const std::string& fleet, std::string_view task) {
  return Format("%s-%s", fleet, task);
}

absl::StatusOr<bool> FileSomeJobs(tables::FleetLease& lease, DatasetStore& datasets, KeyCache& keys,
                                  std::string_view task) {
  return Filing(lease, task).Run(datasets, keys);
}

}  // namespace furrow
