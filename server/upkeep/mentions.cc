#include "server/upkeep/mentions.h"

#include "absl/strings/str_split.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/owners.h"
#include "server/upkeep/delete_jobs.h"

namespace furrow {
namespace {

constexpr size_t kMentionsPerStep = 100;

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

bool HasNameOf(std::string_view owner, const std::string& note) {
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(note, ' '))) {
    if (OwnerOf(word) == owner) return true;
  }
  return false;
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
           only_unfinished ? size_t{1} : kMentionsPerStep}));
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

absl::StatusOr<bool> ClearSomeNotes(const ErasureRecord& erasure) {
  constexpr size_t kLinesPerRead = 1000;
  std::vector<int64_t> ids;
  for (int64_t after = 0; ids.empty();) {
    ASSIGN_OR_RETURN(
        const sql::Rows lines,
        erasure.database().Query("SELECT id, note FROM furrow_changes WHERE id > $1 AND action IN "
                                 "('follow', 'unfollow') AND name NOT LIKE $2 ORDER BY id LIMIT $3",
                                 {after, NamesOf(erasure.owner()), kLinesPerRead}));
    if (lines.empty()) return false;
    after = lines.back().Int(0);
    for (const sql::Record& line : lines) {
      if (ids.size() < kMentionsPerStep && HasNameOf(erasure.owner(), line.Text(1))) {
        ids.push_back(line.Int(0));
      }
    }
  }
  return erasure.Write([&](sql::Transaction& transaction, ErasureProgress& /*progress*/) {
    for (const int64_t id : ids) {
      RETURN_IF_ERROR(
          transaction.sql.Run("UPDATE furrow_changes SET note = '' WHERE id = $1", {id}));
    }
    return absl::OkStatus();
  });
}

}  // namespace furrow
