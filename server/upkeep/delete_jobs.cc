#include "server/upkeep/delete_jobs.h"

#include <map>

#include "absl/strings/str_join.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/fits.h"

namespace furrow {
namespace {

// As for a version's number, so that no position, and thus no page token, is used twice. The space
// keeps the row apart from every model's.
absl::Status KeepLastPosition(sql::Session& session) {
  return session.Run(
      "INSERT INTO furrow_models SELECT 'last job', COALESCE(MAX(position), 0) FROM furrow_jobs "
      "WHERE position > 0 ON CONFLICT (name) DO UPDATE SET last_number = excluded.last_number "
      "WHERE excluded.last_number > furrow_models.last_number");
}

}  // namespace

absl::StatusOr<std::vector<DeletedJob>> DeleteJobsIn(sql::Transaction& transaction,
                                                     const sql::Rows& found) {
  RETURN_IF_ERROR(KeepLastPosition(transaction.sql));
  std::vector<sql::Parameter> values = {kRecordBytes};
  std::vector<std::string> places;
  for (const sql::Record& row : found) {
    values.emplace_back(row.Text(0));
    places.push_back(Format("$%d", values.size()));
  }
  // A job whose dataset was deleted stopped counting then.
  ASSIGN_OR_RETURN(
      const sql::Rows gone,
      transaction.sql.Query(
          Format("DELETE FROM furrow_jobs WHERE id IN (%s) RETURNING id, model, version, "
                 "state, (SELECT COUNT(*) FROM furrow_datasets WHERE furrow_datasets.id = "
                 "dataset_id) * ($1 + LENGTH(spec))",
                 absl::StrJoin(places, ", ")),
          values));
  std::vector<DeletedJob> jobs;
  std::map<std::string_view, int64_t> bytes_by_owner;
  for (const sql::Record& row : gone) {
    const bool may_have_fits =
        row.Text(3) == job_state::kRunning || row.Text(3) == job_state::kQueued;
    if (may_have_fits) RETURN_IF_ERROR(DropFitsIn(transaction, row.Text(0)));
    if (row.Int(4) > 0) bytes_by_owner[OwnerOf(row.Text(1))] += row.Int(4);
    jobs.push_back({row.Text(1), row.Int(2)});
  }
  for (const auto& [owner, bytes] : bytes_by_owner) {
    RETURN_IF_ERROR(AddStoredBytes(transaction.sql, owner, -bytes));
  }
  return jobs;
}

}  // namespace furrow
