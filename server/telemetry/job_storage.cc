#include "server/telemetry/job_storage.h"

#include "engine/data/check.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "engine/logs/codes.h"
#include "engine/tasks/task.h"
#include "server/datasets/append.h"
#include "server/store/digest.h"
#include "server/telemetry/fuel_check.h"
#include "server/telemetry/job_row.h"
#include "server/telemetry/summary_codec.h"

namespace furrow {
namespace {

namespace q = quantity;

absl::Status CheckIds(const logs::JobFacts& facts) {
  for (const auto& [name, id] :
       {std::pair("machine_id", &facts.machine_id), std::pair("job_id", &facts.job_id)}) {
    if (id->find('\0') == std::string::npos) continue;
    return BadField(code::kMalformed, name, "holds a NUL character, which no file can keep.");
  }
  if (!facts.machine_id.empty() && !facts.job_id.empty()) return absl::OkStatus();
  return MissingField(facts.machine_id.empty() ? "machine_id" : "job_id",
                      "a job in a dataset is known by its machine_id and job_id.");
}

// Other rules make other figures of the same log, so only what no rule changes is compared then.
bool IsSameJobByOtherRules(const Table& row, const Table& stored, size_t stored_row) {
  const auto same = [&](std::string_view name) {
    const Column* ours = row.Find(name);
    const Column* theirs = stored.Find(name);
    return (ours == nullptr ? "" : ours->TextAt(0)) ==
           (theirs == nullptr ? "" : theirs->TextAt(stored_row));
  };
  return !same(kRulesColumn) && same("end_time") && same(q::kOperation.name) &&
         same(q::kRatedPower.name);
}

std::string SourceNameOf(const v1::JobSummary& summary) {
  return Format("job %s of machine %s", Quoted(summary.job_id()), Quoted(summary.machine_id()));
}

}  // namespace

absl::Status CheckTrainable(const v1::JobSummary& summary, const Table& row) {
  if (!summary.sensor_fault().empty()) {
    return absl::InvalidArgumentError("it has a sensor fault, " + summary.sensor_fault() + ".");
  }
  if (RunningTimeS(summary) < kShortestJobS) {
    return absl::InvalidArgumentError("the machine ran for under a minute.");
  }
  ASSIGN_OR_RETURN(const Task* task, FindTask(task_name::kFuel));
  for (const Quantity* field : task->TrainingFields()) {
    const Column* column = row.Find(field->name);
    if (column != nullptr) RETURN_IF_ERROR(CheckCell(*field, *column, 0));
  }
  Rows rows(1);
  rows.fields = row;
  return task->CheckRow(Row(rows, 0));
}

void MarkLeftOut(const std::string& dataset, const absl::Status& why, v1::JobSummary* summary) {
  summary->set_stored("left_out");
  AddWarning({std::string(code::kNotStored), "stored",
              Format("is left_out. The job is not in dataset %s: %s", dataset, why.message())},
             summary);
}

void MarkRemoved(const std::string& dataset, v1::JobSummary* summary) {
  MarkLeftOut(dataset, absl::FailedPreconditionError("its row was removed from there."), summary);
}

void MarkCorrected(const std::string& dataset, v1::JobSummary* summary) {
  summary->set_stored("already_there");
  AddWarning({std::string(code::kNotStored), "stored",
              Format("is already_there. Dataset %s keeps the job's corrected row.", dataset)},
             summary);
}

void MarkPassesCorrected(const std::string& dataset, size_t kept, v1::JobSummary* summary) {
  summary->set_traction_rows(kept);
  AddWarning({std::string(code::kNotStored), "traction_rows",
              Format("is %d. Rows of this job were removed from dataset %s or corrected there, and "
                     "stay so.",
                     kept, dataset)},
             summary);
}

absl::Status FieldJobStorage::CheckFit(const std::string& dataset, const logs::JobFacts& facts) {
  RETURN_IF_ERROR(CheckIds(facts));
  const absl::StatusOr<DatasetRecord> record = DatasetToAppendTo(store_, dataset, task_name::kFuel);
  // The store is not needed until the job ends.
  if (absl::IsUnavailable(record.status())) return absl::OkStatus();
  RETURN_IF_ERROR(record.status());
  ASSIGN_OR_RETURN(const Table sample, SampleOf(*record));
  const Column* power = sample.Find(q::kRatedPower.name);
  const bool rated = power != nullptr && power->Has(0);
  if (record->LiveRows() == 0 || rated == IsPresent(facts.rated_power_kw)) return absl::OkStatus();
  return BadField(rated ? code::kMissingField : code::kInconsistent, q::kRatedPower.name,
                  Format("is %s, unlike in dataset %s; training needs it of every job or of none.",
                         rated ? "missing" : "given", dataset));
}

absl::Status FieldJobStorage::Store(const std::string& dataset, const Allowance& allowance,
                                    v1::JobSummary* summary) {
  Table measured = WithoutAbsent(MeasuredRow(*summary));
  if (const absl::Status unfit = CheckTrainable(*summary, measured); !unfit.ok()) {
    MarkLeftOut(dataset, unfit, summary);
    return absl::OkStatus();
  }
  // These tell how the log was sent, not what the job was.
  for (const char* name : {"records", "samples", "corrections"}) measured.Remove(name);
  const Table row = WithoutAbsent(WholeRow(*summary));
  const auto agrees = [&](const Table& stored, size_t stored_row) {
    return IsSameJobByOtherRules(row, stored, stored_row);
  };
  const auto place_of = [&](size_t /*row*/) { return "job " + Quoted(summary->job_id()); };
  const std::lock_guard lock(appending_);
  ASSIGN_OR_RETURN(const Appended appended,
                   AppendRows(store_, {.dataset = dataset,
                                       .task = task_name::kFuel,
                                       .table = row,
                                       .place_of = place_of,
                                       .identity = &measured,
                                       .allowance = allowance,
                                       .key_cache = &keys_,
                                       .agrees = agrees,
                                       .source = RowSource::kLog,
                                       .source_name = SourceNameOf(*summary)}));
  summary->set_stored(appended.added > 0 ? "added" : "already_there");
  if (appended.removed_before > 0) MarkRemoved(dataset, summary);
  if (appended.corrected_before > 0) MarkCorrected(dataset, summary);
  return absl::OkStatus();
}

absl::Status FieldJobStorage::CheckTractionFit(const std::string& dataset,
                                               const logs::JobFacts& facts) {
  RETURN_IF_ERROR(CheckIds(facts));
  if (!IsPresent(facts.rated_power_kw) && !IsPresent(facts.tractor_mass_kg)) {
    return MissingField(q::kRatedPower.name,
                        "rows that train traction need it, or tractor_mass_kg.");
  }
  const absl::Status found = DatasetToAppendTo(store_, dataset, task_name::kTraction).status();
  return absl::IsUnavailable(found) ? absl::OkStatus() : found;
}

absl::Status FieldJobStorage::StorePasses(const std::string& dataset, const Allowance& allowance,
                                          const absl::StatusOr<Table>& rows,
                                          v1::JobSummary* summary) {
  summary->set_traction_rows(rows.ok() ? rows->size() : 0);
  if (!rows.ok()) {
    AddWarning({std::string(code::kNotStored), "traction_rows",
                Format("is 0. Nothing went into dataset %s: %s", dataset, rows.status().message())},
               summary);
    return absl::OkStatus();
  }
  // Traction rows have no keys, so a job is told by the id of its request. Without a date, only the
  // same rows show that it is the same job.
  const std::string job = Format("%d:%s%s %d", summary->machine_id().size(), summary->machine_id(),
                                 summary->job_id(), summary->start_time().seconds());
  const auto place_of = [&](size_t /*row*/) { return "job " + Quoted(summary->job_id()); };
  const std::lock_guard lock(appending_);
  const absl::StatusOr<Appended> appended =
      AppendRows(store_, {.dataset = dataset,
                          .task = task_name::kTraction,
                          .request_id = summary->has_start_time() ? HexSha256(job) : "",
                          .table = *rows,
                          .place_of = place_of,
                          .allowance = allowance,
                          .source = RowSource::kLog,
                          .source_name = SourceNameOf(*summary)});
  if (!appended.ok() && !absl::IsAlreadyExists(appended.status())) return appended.status();
  if (appended.ok()) {
    const size_t gone = appended->removed_before;
    if (gone > 0) MarkPassesCorrected(dataset, rows->size() - gone, summary);
    // An earlier release did not record which rows were the job's.
    const bool unknown =
        appended->earlier && !appended->earlier->added && appended->dataset.removed_rows > 0;
    if (!unknown) return absl::OkStatus();
  }
  summary->clear_traction_rows();
  AddWarning({std::string(code::kNotStored), "traction_rows",
              Format("is unknown. Dataset %s keeps the rows that this job gave before.", dataset)},
             summary);
  return absl::OkStatus();
}

}  // namespace furrow
