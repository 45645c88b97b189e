#include "server/jobs/job_inputs.h"

#include <algorithm>
#include <thread>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/fingerprint.h"
#include "server/datasets/scan.h"
#include "server/jobs/spec.h"
#include "server/registry/model_ref.h"
#include "server/store/digest.h"
#include "server/store/followers.h"
#include "server/store/store.h"

namespace furrow {
namespace {

constexpr std::chrono::minutes kStoreWait(2);

absl::Status ReadServing(Store& store, const std::string& name, JobInputs& inputs) {
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(name));
  ASSIGN_OR_RETURN(const auto record, store.versions.Find(name, TargetOf(aliases, kDefaultAlias)));
  if (!record) return absl::OkStatus();
  ASSIGN_OR_RETURN(inputs.serving_file, store.versions.ReadFile(*record));
  ASSIGN_OR_RETURN(inputs.serving_held_out, store.versions.ReadHeldOut(*record));
  if (Model::Load(inputs.serving_file).ok()) inputs.serving_number = record->number;
  return absl::OkStatus();
}

absl::Status ReadStart(VersionStore& versions, JobInputs& inputs) {
  if (inputs.spec.StartsFromBuiltin()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ModelRef ref, ParseModelRef(inputs.spec.start_from));
  ASSIGN_OR_RETURN(const auto record, versions.Find(ref.name, ref.version.value_or(0)));
  if (!record) {
    return absl::FailedPreconditionError(
        Format("%s, which the job starts from, has been deleted", inputs.spec.start_from));
  }
  ASSIGN_OR_RETURN(inputs.start_file, versions.ReadFile(*record));
  ASSIGN_OR_RETURN(inputs.start_held_out, versions.ReadHeldOut(*record));
  return absl::OkStatus();
}

// The space keeps it apart from every import's request id.
std::string DigestOfRows(const Table& rows) {
  std::vector<const Column*> columns;
  for (const Column& column : rows.columns()) columns.push_back(&column);
  std::vector<uint64_t> lines = Fingerprints(columns, rows.size());
  std::ranges::sort(lines);
  return "rows " +
         HexSha256({reinterpret_cast<const char*>(lines.data()), lines.size() * sizeof(uint64_t)});
}

// An older version does not count: if a bad upload made the one that serves, undoing it must train.
absl::Status FindUnchanged(VersionStore& versions, const std::string& name, JobInputs& inputs) {
  ASSIGN_OR_RETURN(const uint32_t latest, versions.Highest(name));
  for (const uint32_t number : {latest, inputs.serving_number}) {
    ASSIGN_OR_RETURN(const auto record, versions.Find(name, number));
    if (record && record->request_id == inputs.rows_digest) inputs.unchanged_since = number;
  }
  return absl::OkStatus();
}

absl::Status ReadOutcomes(FitStore& fits, const std::string& job_id, JobInputs& inputs) {
  ASSIGN_OR_RETURN(const std::vector<FitRecord> records, fits.OfJob(job_id));
  for (const FitRecord& fit : records) {
    study::Outcome& outcome = inputs.outcomes.emplace_back();
    bool parsed = outcome.mutable_order()->ParseFromString(fit.order);
    outcome.set_error(fit.failure);
    if (!fit.outcome_blob.empty()) {
      ASSIGN_OR_RETURN(const std::string bytes, fits.ReadOutcome(fit));
      parsed = outcome.ParseFromString(bytes);
    }
    if (!parsed) return absl::DataLossError("a stored fit is damaged");
  }
  return absl::OkStatus();
}

absl::StatusOr<JobInputs> ReadInputs(Store& store, const std::string& job_id, Needs needs) {
  ASSIGN_OR_RETURN(const TrainingJob job, store.jobs.Get(job_id));
  v1::TrainingSpec spec;
  if (!spec.ParseFromString(job.spec)) return absl::DataLossError("the job's spec is damaged");
  JobInputs inputs{ToEngineSpec(job.dataset.task, spec)};
  ASSIGN_OR_RETURN(inputs.study, ToStudySpec(spec));
  RETURN_IF_ERROR(ReadStart(store.versions, inputs));
  ASSIGN_OR_RETURN(inputs.rows, ReadDataset(store.datasets, job.dataset));
  if (needs == Needs::kRows) return inputs;

  // NOT_FOUND means that it was replaced and deleted just now.
  const absl::Status serving = ReadServing(store, job.model, inputs);
  if (!absl::IsNotFound(serving)) RETURN_IF_ERROR(serving);
  RETURN_IF_ERROR(ReadOutcomes(store.fits, job_id, inputs));
  inputs.rows_digest = DigestOfRows(inputs.rows);
  if (IsFollowersJob(job)) RETURN_IF_ERROR(FindUnchanged(store.versions, job.model, inputs));
  return inputs;
}

}  // namespace

absl::StatusOr<JobInputs> AwaitInputs(const std::string& store_location, const std::string& job_id,
                                      Needs needs) {
  using Clock = std::chrono::steady_clock;
  ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::At(store_location));
  const Clock::time_point deadline = Clock::now() + kStoreWait;
  while (true) {
    absl::StatusOr<JobInputs> inputs = ReadInputs(*store, job_id, needs);
    if (!absl::IsUnavailable(inputs.status()) || Clock::now() > deadline) return inputs;
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

}  // namespace furrow
