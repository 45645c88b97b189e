#include "server/jobs/publish.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/registry/promotion.h"

namespace furrow {
namespace {

std::string_view InWords(Standing standing) {
  if (standing == Standing::kBetter) return "scored better than";
  if (standing == Standing::kWorse) return "scored worse than";
  return standing == Standing::kLevel ? "scored no better than" : "could not be compared with";
}

absl::StatusOr<Promotion> Decide(Store& store, Registry& registry, const JobRecord& job,
                                 const Version& candidate) {
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(job.model));
  const uint32_t serving = TargetOf(aliases, kDefaultAlias);
  if (serving == 0) return Promotion{0, job.promote_if_better, "no version was serving"};
  const absl::StatusOr<Verdict> verdict = JudgeAgainstStored(registry, candidate, serving);
  if (absl::IsNotFound(verdict.status())) return absl::AbortedError("the serving version changed");
  RETURN_IF_ERROR(verdict.status());
  return Promotion{
      serving, job.promote_if_better && verdict->standing == Standing::kBetter,
      Format("it %s version %d: %s", InWords(verdict->standing), serving, verdict->reason)};
}

}  // namespace

absl::Status Publish(Store& store, Registry& registry, const JobRecord& job,
                     const job_process::Trained& trained) {
  RETURN_IF_ERROR(registry.CheckWritable(job.model));
  ASSIGN_OR_RETURN(Version candidate, NewVersion(job.model, trained.file()));
  candidate.record.against_serving = trained.against_serving().SerializeAsString();
  candidate.record.job_id = job.id;
  candidate.record.creator = job.creator;
  ASSIGN_OR_RETURN(const StagedVersion staged,
                   store.versions.Stage(candidate.record, trained.file(), trained.held_out()));
  ASSIGN_OR_RETURN(const Promotion promotion, Decide(store, registry, job, candidate));
  RETURN_IF_ERROR(store.leases.Publish(job, staged, promotion));
  registry.stored().Refresh(job.model).IgnoreError();  // it stands, and will be followed
  return absl::OkStatus();
}

}  // namespace furrow
