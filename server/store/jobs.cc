#include "server/store/jobs.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/fits.h"
#include "server/store/versions.h"

namespace furrow {
namespace {

constexpr char kSelectJobs[] =
    "SELECT request_id, request_digest, model, dataset, dataset_id, task, dataset_rows, %s, "
    "promote_if_better, creator, id, position, state, attempts, lease, progress, error_code, "
    "remark, version, promoted, create_ms, start_ms, end_ms, lease_end_ms, allowance_owner, "
    "allowance_bytes, fits_done, fits_planned, dataset_removals, dataset_removed_rows "
    "FROM furrow_jobs %s";

TrainingJob ToJobRecord(const sql::Record& row) {
  return {.request_id = row.Text(0),
          .request_digest = row.Text(1),
          .model = row.Text(2),
          .dataset = {.name = row.Text(3),
                      .id = row.Text(4),
                      .task = row.Text(5),
                      .rows = static_cast<size_t>(row.Int(6)),
                      .removals = row.Int(28),
                      .removed_rows = static_cast<size_t>(row.Int(29))},
          .spec = row.Text(7),
          .promote_if_better = row.Int(8) != 0,
          .creator = row.Text(9),
          .allowance = {row.Text(24),
                        row.Int(25) < 0 ? std::nullopt : std::optional<size_t>(row.Int(25))},
          .id = row.Text(10),
          .position = row.Int(11),
          .state = row.Text(12),
          .attempts = static_cast<int>(row.Int(13)),
          .lease = row.Text(14),
          .progress = row.Text(15),
          .error_code = static_cast<absl::StatusCode>(row.Int(16)),
          .remark = row.Text(17),
          .version = static_cast<uint32_t>(row.Int(18)),
          .promoted = row.Int(19) != 0,
          .create_ms = row.Int(20),
          .start_ms = row.Int(21),
          .end_ms = row.Int(22),
          .lease_end_ms = row.Int(23),
          .fits_done = row.Int(26),
          .fits_planned = row.Int(27)};
}

absl::StatusOr<std::optional<TrainingJob>> FindRequestIn(sql::Session& session,
                                                         const TrainingJob& asked) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(Format(kSelectJobs, "spec", "WHERE request_id = $1"), {asked.request_id}));
  if (rows.empty()) return std::nullopt;
  TrainingJob earlier = ToJobRecord(rows[0]);
  if (earlier.request_digest == asked.request_digest) return earlier;
  return absl::AlreadyExistsError(
      Format("this request_id already made %s, from a different request", earlier.id));
}

absl::Status Insert(sql::Transaction& transaction, const std::string& id,
                    const TrainingJob& asked) {
  const DatasetRecord& dataset = asked.dataset;
  RETURN_IF_ERROR(CheckSameTask(transaction.sql, asked.model, dataset.task));
  ASSIGN_OR_RETURN(const DatasetRecord now, GetDatasetIn(transaction.sql, dataset.name));
  if (now.id != dataset.id) {
    return absl::AbortedError(Format("dataset %s was replaced meanwhile", dataset.name));
  }
  const std::optional<size_t>& most_bytes = asked.allowance.most_bytes;
  const std::string_view owner = OwnerOf(asked.model);
  RETURN_IF_ERROR(AddStoredBytes(transaction.sql, owner, kRecordBytes + std::ssize(asked.spec)));
  return transaction.sql.Run(
      "INSERT INTO furrow_jobs (id, position, request_id, request_digest, model, task, dataset, "
      "dataset_id, dataset_rows, spec, promote_if_better, creator, create_ms, allowance_owner, "
      "allowance_bytes, owner, dataset_removals, dataset_removed_rows) "
      "SELECT $1, COALESCE(MAX(position), 0) + 1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
      "$13, $14, $15, $16, $17 "
      "FROM (SELECT MAX(position) AS position FROM furrow_jobs UNION ALL "
      "SELECT last_number FROM furrow_models WHERE name = 'last job') AS used",
      {id, asked.request_id, asked.request_digest, asked.model, dataset.task, dataset.name,
       dataset.id, dataset.rows, sql::Bytes{asked.spec}, asked.promote_if_better,
       sql::Bytes{asked.creator}, transaction.now_ms, asked.allowance.owner,
       most_bytes ? static_cast<int64_t>(*most_bytes) : -1, owner, dataset.removals,
       dataset.removed_rows});
}

// A study begins at once and then waits its turns, so it counts until it ends.
absl::Status CheckQueue(sql::Session& session, std::string_view owner, size_t most_queued) {
  ASSIGN_OR_RETURN(const sql::Rows queued,
                   session.Query("SELECT model FROM furrow_jobs WHERE state = 'queued' OR state = "
                                 "'running' AND fits_planned > 0",
                                 {}));
  const size_t own = std::ranges::count(
      queued, owner, [](const sql::Record& row) { return OwnerOf(row.Text(0)); });
  if (own < most_queued && queued.size() < kMaxQueuedJobs) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      Format("%d jobs are queued already; wait for some to start, or cancel some",
             own < most_queued ? kMaxQueuedJobs : own));
}

absl::Status NoSuchJob(const std::string& id) {
  return absl::NotFoundError(Format("there is no job %s", Quoted(id)));
}

}  // namespace

absl::StatusOr<TrainingJob> GetJobIn(sql::Session& session, const std::string& id) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format(kSelectJobs, "spec", "WHERE id = $1"), {id}));
  if (rows.empty()) return NoSuchJob(id);
  return ToJobRecord(rows[0]);
}

absl::StatusOr<TrainingJob> AddJobIn(sql::Transaction& transaction, const TrainingJob& asked) {
  const std::string id = "job-" + RandomHex(16);
  RETURN_IF_ERROR(Insert(transaction, id, asked));
  RETURN_IF_ERROR(CheckAllowance(transaction.sql, asked.allowance));
  return GetJobIn(transaction.sql, id);
}

absl::StatusOr<std::optional<TrainingJob>> TrainingJobStore::FindRequest(const TrainingJob& asked) {
  return FindRequestIn(database_, asked);
}

absl::StatusOr<TrainingJob> TrainingJobStore::Create(const TrainingJob& asked, size_t most_queued) {
  std::optional<TrainingJob> job;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(job, FindRequestIn(transaction.sql, asked));
    if (job) return absl::OkStatus();
    RETURN_IF_ERROR(CheckQueue(transaction.sql, OwnerOf(asked.model), most_queued));
    ASSIGN_OR_RETURN(job, AddJobIn(transaction, asked));
    return absl::OkStatus();
  }));
  return *std::move(job);
}

absl::StatusOr<TrainingJob> TrainingJobStore::Get(const std::string& id, std::string_view owner) {
  ASSIGN_OR_RETURN(TrainingJob job, GetJobIn(database_, id));
  if (Owns(owner, job.model) && Owns(owner, job.dataset.name)) return job;
  return NoSuchJob(id);
}

absl::StatusOr<std::vector<TrainingJob>> TrainingJobStore::List(const std::string& model,
                                                                int64_t before_position,
                                                                size_t count,
                                                                std::string_view owner) {
  const std::string where = Format(
      "WHERE %s = $1 AND position < $2 AND model LIKE $4 AND dataset LIKE $4 ORDER BY position "
      "DESC LIMIT $3",
      model.empty() ? "''" : "model");
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   database_.Query(Format(kSelectJobs, "''", where),
                                   {model, before_position, count, NamesOf(owner)}));
  return sql::Convert(rows, ToJobRecord);
}

absl::StatusOr<JobCounts> TrainingJobStore::Count() {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(Format("SELECT state, COUNT(*), %s - MIN(create_ms) FROM furrow_jobs "
                             "WHERE state IN ('queued', 'running') GROUP BY state",
                             database_.backend().dialect.now_ms),
                      {}));
  JobCounts counts;
  for (const sql::Record& row : rows) {
    const bool queued = row.Text(0) == job_state::kQueued;
    (queued ? counts.queued : counts.running) = row.Int(1);
    if (queued) counts.longest_wait_ms = row.Int(2);
  }
  return counts;
}

absl::StatusOr<TrainingJob> TrainingJobStore::Cancel(const std::string& id,
                                                     const std::string& actor) {
  TrainingJob job;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(transaction.sql.Run(
        "UPDATE furrow_jobs SET state = 'cancelled', lease = '', remark = $2, end_ms = $3 "
        "WHERE id = $1 AND state IN ('queued', 'running')",
        {id, sql::Bytes{"cancelled by " + actor}, transaction.now_ms}));
    ASSIGN_OR_RETURN(job, GetJobIn(transaction.sql, id));
    return DropFitsIn(transaction, id);
  }));
  if (job.state == job_state::kCancelled) return job;
  return absl::FailedPreconditionError(Format("%s has already %s", job.id, job.state));
}

}  // namespace furrow
