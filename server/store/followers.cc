#include "server/store/followers.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/changes.h"
#include "server/store/digest.h"
#include "server/store/versions.h"

namespace furrow {
namespace {

// The space keeps these request ids apart from every caller's.
constexpr std::string_view kFollowerRequestPrefix = "follower ";

// A study waits for its fits in the queue of jobs. Followers may have one such place for each
// owner, and this many in all: enough to keep workers busy, and few for another job to wait behind.
constexpr int kMostWaitingFollowerJobs = 8;

constexpr char kSelectFollowers[] =
    "SELECT name, dataset, every_rows, spec, creator, allowance_owner, allowance_bytes, "
    "changed_rows, last_job_id, error FROM furrow_retraining AS follower ";

std::optional<Follower> FirstFollower(const sql::Rows& rows) {
  if (rows.empty()) return std::nullopt;
  const sql::Record& row = rows[0];
  return Follower{
      .name = row.Text(0),
      .dataset = row.Text(1),
      .every_rows = row.Int(2),
      .spec = row.Text(3),
      .creator = row.Text(4),
      .allowance = {row.Text(5), row.Int(6) < 0 ? std::nullopt : std::optional<size_t>(row.Int(6))},
      .changed_rows = row.Int(7),
      .last_job_id = row.Text(8),
      .error = row.Text(9)};
}

absl::StatusOr<std::optional<Follower>> FindFollower(sql::Session& session,
                                                     const std::string& name) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format("%s WHERE name = $1", kSelectFollowers), {name}));
  return FirstFollower(rows);
}

// An empty name means any.
absl::StatusOr<std::optional<Follower>> FindDue(sql::Session& session, const std::string& name) {
  const std::string unfinished = "FROM furrow_jobs WHERE state IN ('queued', 'running')";
  const std::string waiting =
      Format("%s AND request_id LIKE '%s%%' AND (state = 'queued' OR fits_planned > 0)", unfinished,
             kFollowerRequestPrefix);
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(
          Format("%s WHERE due = 1 AND %s = $1 AND name NOT IN (SELECT model %s) "
                 "AND owner NOT IN (SELECT owner %s) AND (SELECT COUNT(*) %s) < %d ORDER BY "
                 "COALESCE((SELECT job_turn FROM furrow_owners WHERE owner = follower.owner), 0), "
                 "turn, name LIMIT 1",
                 kSelectFollowers, name.empty() ? "''" : "name", unfinished, waiting, waiting,
                 kMostWaitingFollowerJobs),
          {name}));
  return FirstFollower(rows);
}

// A replaced row was both added and removed, and counts once.
absl::StatusOr<int64_t> RowsSinceLastJob(sql::Session& session, const std::string& name,
                                         const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(
      const sql::Rows last,
      session.Query("SELECT dataset_rows, dataset_removed_rows FROM furrow_jobs WHERE model = $1 "
                    "AND dataset_id = $2 AND state NOT IN ('failed', 'cancelled') "
                    "ORDER BY position DESC LIMIT 1",
                    {name, dataset.id}));
  if (last.empty()) return static_cast<int64_t>(dataset.LiveRows());
  return std::max(static_cast<int64_t>(dataset.rows) - last[0].Int(0),
                  std::abs(static_cast<int64_t>(dataset.removed_rows) - last[0].Int(1)));
}

absl::Status PutFollower(sql::Session& session, const Follower& asked, int64_t changed_rows) {
  const std::optional<size_t>& most_bytes = asked.allowance.most_bytes;
  return session.Run(
      "INSERT INTO furrow_retraining (name, owner, dataset, every_rows, changed_rows, due, spec, "
      "creator, allowance_owner, allowance_bytes) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (name) DO UPDATE "
      "SET dataset = $3, every_rows = $4, changed_rows = $5, due = $6, spec = $7, creator = $8, "
      "allowance_owner = $9, allowance_bytes = $10, error = ''",
      {asked.name, OwnerOf(asked.name), asked.dataset, asked.every_rows, changed_rows,
       changed_rows >= asked.every_rows, sql::Bytes{asked.spec}, sql::Bytes{asked.creator},
       asked.allowance.owner, most_bytes ? static_cast<int64_t>(*most_bytes) : -1});
}

// The model's owner can read the history, and may not know of another's dataset.
std::string NoteOf(const Follower& follower) {
  const bool own = Owns(OwnerOf(follower.name), follower.dataset);
  return Format("every %d changed rows of %s", follower.every_rows,
                own ? follower.dataset : "another owner's dataset");
}

absl::Status FollowsNothing(const std::string& name) {
  return absl::NotFoundError(Format("model %s follows no dataset", name));
}

}  // namespace

absl::Status NoteChangedRows(sql::Transaction& transaction, const std::string& dataset_id,
                             size_t rows) {
  if (rows == 0) return absl::OkStatus();
  return transaction.sql.Run(
      "UPDATE furrow_retraining SET changed_rows = changed_rows + $2, "
      "due = CASE WHEN changed_rows + $2 >= every_rows THEN 1 ELSE 0 END "
      "WHERE dataset = (SELECT name FROM furrow_datasets WHERE id = $1)",
      {dataset_id, rows});
}

bool IsFollowersJob(const TrainingJob& job) {
  return job.request_id.starts_with(kFollowerRequestPrefix);
}

absl::StatusOr<Follower> FollowerStore::Set(const Follower& asked) {
  std::optional<Follower> stored;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    sql::Session& sql = transaction.sql;
    ASSIGN_OR_RETURN(const DatasetRecord dataset, GetDatasetIn(sql, asked.dataset));
    RETURN_IF_ERROR(CheckSameTask(sql, asked.name, dataset.task));
    RETURN_IF_ERROR(CheckAllowance(sql, asked.allowance));
    ASSIGN_OR_RETURN(stored, FindFollower(sql, asked.name));
    ASSIGN_OR_RETURN(int64_t changed_rows, RowsSinceLastJob(sql, asked.name, dataset));
    if (stored && stored->dataset == asked.dataset) changed_rows = stored->changed_rows;
    RETURN_IF_ERROR(PutFollower(sql, asked, changed_rows));
    ASSIGN_OR_RETURN(stored, FindFollower(sql, asked.name));
    return RecordChange(
        transaction,
        {.name = asked.name, .action = "follow", .actor = asked.creator, .note = NoteOf(asked)});
  }));
  return *std::move(stored);
}

absl::StatusOr<Follower> FollowerStore::Get(const std::string& name, std::string_view owner) {
  ASSIGN_OR_RETURN(std::optional<Follower> follower, FindFollower(database_, name));
  if (follower && Owns(owner, name) && Owns(owner, follower->dataset)) return *std::move(follower);
  return FollowsNothing(name);
}

absl::Status FollowerStore::Stop(const std::string& name, const std::string& actor) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const sql::Rows stopped,
                     transaction.sql.Query(
                         "DELETE FROM furrow_retraining WHERE name = $1 RETURNING name", {name}));
    if (stopped.empty()) return FollowsNothing(name);
    return RecordChange(transaction, {.name = name, .action = "unfollow", .actor = actor});
  });
}

absl::StatusOr<std::optional<Follower>> FollowerStore::NextDue() { return FindDue(database_, ""); }

absl::StatusOr<std::optional<TrainingJob>> FollowerStore::StartJob(const Follower& due,
                                                                   const DatasetRecord& dataset,
                                                                   const std::string& spec) {
  std::optional<TrainingJob> job;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const std::optional<Follower> now, FindDue(transaction.sql, due.name));
    if (!now || now->dataset != due.dataset || now->spec != due.spec) return absl::OkStatus();
    TrainingJob asked{.request_id = Format("%s%s", kFollowerRequestPrefix, RandomHex(32)),
                      .model = due.name,
                      .spec = spec,
                      .promote_if_better = true,
                      .creator = "retraining, set by " + now->creator,
                      .allowance = now->allowance};
    // Read again, so that the job has every row that has been counted.
    ASSIGN_OR_RETURN(asked.dataset, GetDatasetIn(transaction.sql, due.dataset));
    if (asked.dataset.id != dataset.id) return absl::OkStatus();
    ASSIGN_OR_RETURN(job, AddJobIn(transaction, asked));
    return transaction.sql.Run(
        "UPDATE furrow_retraining SET changed_rows = changed_rows - $2, "
        "due = CASE WHEN changed_rows - $2 >= every_rows THEN 1 ELSE 0 END, "
        "turn = $3, last_job_id = $4, error = '' WHERE name = $1",
        {due.name, now->changed_rows, job->position, job->id});
  }));
  return job;
}

absl::Status FollowerStore::Defer(const Follower& due, const absl::Status& cause) {
  return database_.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        "UPDATE furrow_retraining SET due = 0, error = $2 "
        "WHERE name = $1 AND dataset = $3 AND spec = $4 AND changed_rows = $5 AND last_job_id = $6",
        {due.name, sql::Bytes{std::string(cause.message())}, due.dataset, sql::Bytes{due.spec},
         due.changed_rows, due.last_job_id});
  });
}

}  // namespace furrow
