#include "server/jobs/publish.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/registry/promotion.h"

namespace furrow {
namespace {

std::string_view InWords(Standing standing) {
  if (standing == Standing::kBetter) return "scored better than";
  if (standing == Standing::kWorse) return "scored worse than";
  return standing == Standing::kLevel ? "scored no better than"
                                      : "was not scored on the same rows as";
}

absl::StatusOr<Promotion> Decide(Store& store, Registry& registry, const TrainingJob& job,
                                 const Version& candidate) {
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(job.model));
  const uint32_t serving = TargetOf(aliases, kDefaultAlias);
  if (serving == 0) return Promotion{0, job.promote_if_better, "no version was serving"};
  const absl::StatusOr<Assessment> assessment = Assess(registry, candidate, serving);
  if (absl::IsNotFound(assessment.status()))
    return absl::AbortedError("the serving version changed");
  RETURN_IF_ERROR(assessment.status());
  // With nobody watching, a lower error on other rows is no proof, and no caller may be broken.
  const Standing standing =
      assessment->on_same_rows ? assessment->verdict.standing : Standing::kUnknown;
  const bool proven = standing == Standing::kBetter && assessment->verdict.proven;
  return Promotion{
      serving, job.promote_if_better && proven && assessment->new_error.empty(),
      Format("it %s version %d%s: %s", InWords(standing), serving,
             standing == Standing::kBetter && !proven ? ", but that may be chance" : "",
             assessment->Text())};
}

}  // namespace

absl::Status Publish(Store& store, Registry& registry, const TrainingJob& job,
                     const job_process::Trained& trained) {
  RETURN_IF_ERROR(registry.CheckWritable(job.model, kAnyOwner));
  ASSIGN_OR_RETURN(Version candidate, NewVersion(job.model, trained.file()));
  candidate.record.against_serving = trained.against_serving().SerializeAsString();
  candidate.record.job_id = job.id;
  candidate.record.request_id = trained.rows_digest();
  candidate.record.creator = job.creator;
  ASSIGN_OR_RETURN(
      const StagedVersion staged,
      store.versions.Stage(candidate.record, trained.file(), trained.held_out(), trained.report()));
  ASSIGN_OR_RETURN(const Promotion promotion, Decide(store, registry, job, candidate));
  RETURN_IF_ERROR(store.leases.Publish(job, staged, promotion));
  registry.stored().Refresh(job.model).IgnoreError();  // it stands, and will be followed
  return absl::OkStatus();
}

}  // namespace furrow
