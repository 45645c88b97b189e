#include "server/store/leases.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

constexpr char kVanished[] = "its worker stopped answering";

// Keeps a page of jobs within a reply.
constexpr size_t kMostRemarkBytes = 2000;

// At a space, so that it stays UTF-8.
std::string Cut(const std::string& remark) {
  if (remark.size() <= kMostRemarkBytes) return remark;
  return remark.substr(0, remark.rfind(' ', kMostRemarkBytes) + 1) + "...";
}

absl::Status OutOfAttempts(const absl::Status& cause) {
  return {cause.code(), Format("it was given up after %d attempts; in the last, %s", kMostAttempts,
                               cause.message())};
}

std::string RetryRemark(const JobRecord& job, std::string_view cause) {
  return Format("attempt %d of %d failed: %s", job.attempts, kMostAttempts, cause);
}

absl::Status FailIn(sql::Transaction& transaction, const JobRecord& job,
                    const absl::Status& cause) {
  return transaction.sql.Run(
      "UPDATE furrow_jobs SET state = 'failed', lease = '', error_code = $2, remark = $3, "
      "end_ms = $4 WHERE id = $1",
      {job.id, cause.raw_code(), sql::Bytes{Cut(std::string(cause.message()))},
       transaction.now_ms});
}

absl::StatusOr<std::optional<JobRecord>> Take(sql::Transaction& transaction, const std::string& id,
                                              std::chrono::milliseconds term) {
  ASSIGN_OR_RETURN(JobRecord job, GetJobIn(transaction.sql, id));
  if (job.attempts >= kMostAttempts) {
    RETURN_IF_ERROR(FailIn(transaction, job, OutOfAttempts(absl::AbortedError(kVanished))));
    return std::nullopt;
  }
  if (job.state == job_state::kRunning) job.remark = RetryRemark(job, kVanished);
  RETURN_IF_ERROR(transaction.sql.Run(
      "UPDATE furrow_jobs SET state = 'running', attempts = attempts + 1, lease = $2, "
      "lease_end_ms = $3, progress = '', remark = $4, start_ms = $5 WHERE id = $1",
      {id, RandomHex(16), transaction.now_ms + term.count(), sql::Bytes{job.remark},
       transaction.now_ms}));
  return GetJobIn(transaction.sql, id);
}

}  // namespace

bool IsLeaseLost(const absl::Status& status) { return absl::IsCancelled(status); }

absl::StatusOr<std::optional<JobRecord>> Leases::Claim(std::chrono::milliseconds term,
                                                       const std::string& only_id) {
  // A job that may promote waits for the earlier ones of its name, so as to be compared with what
  // they leave serving. One that is asked for by its id does not, as they may have no worker.
  const std::string next = Format(
      "SELECT id FROM furrow_jobs AS job WHERE state IN ('queued', 'running') AND lease_end_ms <= "
      "%s "
      "AND (id = $1 OR $1 = '' AND (promote_if_better = 0 OR NOT EXISTS (SELECT 1 FROM furrow_jobs "
      "WHERE state IN ('queued', 'running') AND model = job.model AND position < job.position))) "
      "ORDER BY position LIMIT 1",
      database_.backend().dialect.now_ms);
  std::optional<JobRecord> job;
  // An idle worker only reads, so that it neither takes the write lock nor makes a store.
  ASSIGN_OR_RETURN(sql::Rows found, database_.Query(next, {only_id}));
  if (found.empty()) return job;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(found, transaction.sql.Query(next, {only_id}));
    if (found.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(job, Take(transaction, found[0].Text(0), term));
    return absl::OkStatus();
  }));
  return job;
}

absl::Status Leases::WriteIfHeld(const JobRecord& job,
                                 const std::function<absl::Status(sql::Transaction&)>& body) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(
        const sql::Rows held,
        transaction.sql.Query(
            "SELECT id FROM furrow_jobs WHERE id = $1 AND state = 'running' AND lease = $2",
            {job.id, job.lease}));
    if (held.empty()) return absl::CancelledError("it has ended, or another worker has it");
    return body(transaction);
  });
}

absl::Status Leases::Renew(const JobRecord& job, std::chrono::milliseconds term,
                           std::string_view progress) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET lease_end_ms = $2, progress = $3 WHERE id = $1",
        {job.id, transaction.now_ms + term.count(), sql::Bytes{progress}});
  });
}

absl::Status Leases::Publish(const JobRecord& job, const StagedVersion& version,
                             const Promotion& promotion) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(transaction.sql, job.model));
    if (TargetOf(aliases, kDefaultAlias) != promotion.serving) {
      return absl::AbortedError("the serving version changed");
    }
    ASSIGN_OR_RETURN(const AddedVersion added, AddVersionIn(transaction, version));
    RETURN_IF_ERROR(CheckAllowance(transaction.sql, job.allowance));
    const std::string reason =
        added.serves ? "it is the name's first version" : Cut(promotion.reason);
    if (promotion.wanted && !added.serves) {
      RETURN_IF_ERROR(PromoteIn(transaction, {.name = job.model,
                                              .from = promotion.serving,
                                              .to = added.number,
                                              .actor = job.creator,
                                              .note = Format("%s: %s", job.id, reason)}));
    }
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET state = 'succeeded', lease = '', version = $2, promoted = $3, "
        "remark = $4, end_ms = $5 WHERE id = $1",
        {job.id, added.number, promotion.wanted || added.serves, sql::Bytes{reason},
         transaction.now_ms});
  });
}

absl::Status Leases::Fail(const JobRecord& job, const absl::Status& cause) {
  return WriteIfHeld(
      job, [&](sql::Transaction& transaction) { return FailIn(transaction, job, cause); });
}

absl::Status Leases::Requeue(const JobRecord& job, int attempts, const std::string& remark) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET state = 'queued', attempts = $2, lease = '', lease_end_ms = 0, "
        "progress = '', remark = $3 WHERE id = $1",
        {job.id, attempts, sql::Bytes{Cut(remark)}});
  });
}

absl::Status Leases::Retry(const JobRecord& job, const absl::Status& cause) {
  if (job.attempts >= kMostAttempts) return Fail(job, OutOfAttempts(cause));
  return Requeue(job, job.attempts, RetryRemark(job, std::string(cause.message())));
}

absl::Status Leases::HandBack(const JobRecord& job) {
  return Requeue(job, job.attempts - 1, "its worker stopped, and handed it back");
}

}  // namespace furrow
