#include "server/upkeep/mentions.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/owners.h"
#include "server/upkeep/delete_jobs.h"

namespace furrow {
namespace {

constexpr size_t kJobsPerStep = 100;

// The job was the only record of what another's version learned from.
void NoteVersionOfOther(const DeletedJob& job, v1::EraseOwnerResponse& removed) {
  constexpr int kMostNotes = 100;
  if (removed.notes_size() < kMostNotes) {
    removed.add_notes(
        Format("%s@%d was trained on this owner's rows, and keeps some of them. It is not this "
               "owner's, so delete it yourself.",
               job.model, job.version));
  } else if (removed.notes_size() == kMostNotes) {
    removed.add_notes("More such versions are not listed.");
  }
}

}  // namespace

absl::StatusOr<bool> DeleteSomeJobs(const ErasureRecord& erasure, bool only_unfinished) {
  // An unfinished job may have thousands of fits to delete with it.
  ASSIGN_OR_RETURN(
      const sql::Rows found,
      erasure.database().Query(
          Format("SELECT id FROM furrow_jobs WHERE %s (owner = $1 OR dataset LIKE $2 OR "
                 "allowance_owner = $1 OR request_id LIKE $3) LIMIT $4",
                 only_unfinished ? "state IN ('queued', 'running') AND" : ""),
          {erasure.owner(), NamesOf(erasure.owner()), Format("of %s %%", erasure.owner()),
           only_unfinished ? size_t{1} : kJobsPerStep}));
  if (found.empty()) return false;
  return erasure.Write(
      [&](sql::Transaction& transaction, ErasureProgress& progress) -> absl::Status {
        ASSIGN_OR_RETURN(const std::vector<DeletedJob> jobs, DeleteJobsIn(transaction, found));
        v1::EraseOwnerResponse& removed = progress.removed;
        removed.set_training_jobs(removed.training_jobs() + jobs.size());
        for (const DeletedJob& job : jobs) {
          if (job.version > 0 && !Owns(erasure.owner(), job.model))
            NoteVersionOfOther(job, removed);
        }
        return absl::OkStatus();
      });
}

absl::StatusOr<bool> ClearSomeFleetModels(const ErasureRecord& erasure) {
  const std::string names = NamesOf(erasure.owner());
  ASSIGN_OR_RETURN(const sql::Rows found,
                   erasure.database().Query(
                       "SELECT id FROM furrow_fleets WHERE model LIKE $1 AND owner <> $2 LIMIT 1",
                       {names, erasure.owner()}));
  if (found.empty()) return false;
  // As UpdateFleet does, this takes the fleet from a worker that may be using the model.
  return erasure.Write(
      [&](sql::Transaction& transaction, ErasureProgress& /*progress*/) {
        return transaction.sql.Run(
            "UPDATE furrow_fleets SET model = '', lease = '', lease_end_ms = 0, due_ms = 0 "
            "WHERE id = $1 AND model LIKE $2",
            {found[0].Int(0), names});
      },
      /*apart=*/true);
}

}  // namespace furrow
