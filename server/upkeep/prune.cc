#include "server/upkeep/prune.h"

#include "server/upkeep/delete_jobs.h"

namespace furrow {
namespace {

// Jobs and lines are numbered as they are made, so neither search looks past the first recent one.

absl::StatusOr<bool> PruneSomeJobs(sql::Database& database, int64_t keep_ms) {
  ASSIGN_OR_RETURN(
      const sql::Rows old,
      database.Query(
          "SELECT id FROM furrow_jobs WHERE position <= COALESCE((SELECT position FROM "
          "furrow_jobs WHERE create_ms >= {now_ms} - $1 ORDER BY position LIMIT 1), (SELECT "
          "MAX(position) FROM furrow_jobs)) AND state NOT IN ('queued', 'running') AND end_ms < "
          "{now_ms} - $1 AND id NOT IN (SELECT last_job_id FROM furrow_retraining) "
          "ORDER BY position LIMIT 200",
          {keep_ms}));
  if (old.empty()) return false;
  RETURN_IF_ERROR(database.Write(
      [&](sql::Transaction& transaction) { return DeleteJobsIn(transaction, old).status(); }));
  return true;
}

absl::StatusOr<bool> PruneSomeChanges(sql::Database& database, int64_t keep_ms) {
  ASSIGN_OR_RETURN(
      const sql::Rows old,
      database.Query("SELECT id FROM furrow_changes WHERE id < COALESCE((SELECT id FROM "
                     "furrow_changes WHERE time_ms >= {now_ms} - $1 ORDER BY id LIMIT 1), "
                     "(SELECT MAX(id) FROM furrow_changes)) ORDER BY id LIMIT 1000",
                     {keep_ms}));
  if (old.empty()) return false;
  RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run("DELETE FROM furrow_changes WHERE id <= $1", {old.back().Int(0)});
  }));
  return true;
}

}  // namespace

absl::Status PruneHistory(sql::Database& database, int keep_days, const MayGoOn& may_go_on) {
  if (keep_days <= 0) return absl::OkStatus();
  const int64_t keep_ms = std::chrono::milliseconds(std::chrono::days(keep_days)).count();
  RETURN_IF_ERROR(RepeatStep([&] { return PruneSomeJobs(database, keep_ms); }, may_go_on).status());
  return RepeatStep([&] { return PruneSomeChanges(database, keep_ms); }, may_go_on).status();
}

}  // namespace furrow
