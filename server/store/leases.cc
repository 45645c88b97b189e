#include "server/store/leases.h"

#include <limits>

#include "engine/data/cut.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/fits.h"

namespace furrow {
namespace {

// Keeps a page of jobs within a reply.
constexpr size_t kMostRemarkBytes = 2000;

std::string Cut(const std::string& remark) { return CutAtSpace(remark, kMostRemarkBytes); }

std::string RetryRemark(const TrainingJob& job, std::string_view cause) {
  return Format("attempt %d of %d failed: %s", job.attempts, kMostAttempts, cause);
}

absl::Status FailIn(sql::Transaction& transaction, const TrainingJob& job,
                    const absl::Status& cause) {
  RETURN_IF_ERROR(DropFitsIn(transaction, job.id));
  return transaction.sql.Run(
      "UPDATE furrow_jobs SET state = 'failed', lease = '', error_code = $2, remark = $3, "
      "end_ms = $4 WHERE id = $1",
      {job.id, cause.raw_code(), sql::Bytes{Cut(std::string(cause.message()))},
       transaction.now_ms});
}

absl::StatusOr<std::optional<TrainingJob>> Take(sql::Transaction& transaction,
                                                const std::string& id,
                                                std::chrono::milliseconds term) {
  ASSIGN_OR_RETURN(TrainingJob job, GetJobIn(transaction.sql, id));
  // A study that goes on after its fits is still in the same attempt.
  if (!job.awaits_fits()) {
    if (job.attempts >= kMostAttempts) {
      RETURN_IF_ERROR(FailIn(transaction, job, OutOfAttempts(Vanished())));
      return std::nullopt;
    }
    if (job.state == job_state::kRunning)
      job.remark = RetryRemark(job, std::string(Vanished().message()));
    ++job.attempts;
  }
  RETURN_IF_ERROR(transaction.sql.Run(
      "UPDATE furrow_jobs SET state = 'running', attempts = $2, lease = $3, lease_end_ms = $4, "
      "progress = '', remark = $5, start_ms = $6 WHERE id = $1",
      {id, job.attempts, RandomHex(16), transaction.now_ms + term.count(), sql::Bytes{job.remark},
       job.fits_planned > 0 ? job.start_ms : transaction.now_ms}));
  RETURN_IF_ERROR(transaction.sql.Run(
      "UPDATE furrow_owners SET job_turn = (SELECT MAX(job_turn) + 1 FROM furrow_owners) "
      "WHERE owner = $1",
      {OwnerOf(job.model)}));
  return GetJobIn(transaction.sql, id);
}

}  // namespace

absl::StatusOr<std::optional<TrainingJob>> Leases::Claim(std::chrono::milliseconds term,
                                                         const std::string& only_id) {
  // A job that may promote waits for the earlier ones of its name, so as to be compared with what
  // they leave serving. One that is asked for by its id does not, as they may have no worker.
  const std::string next = Format(
      "SELECT id FROM furrow_jobs AS job WHERE state IN ('queued', 'running') AND lease_end_ms <= "
      "%s "
      "AND (id = $1 OR $1 = '' AND (promote_if_better = 0 OR NOT EXISTS (SELECT 1 FROM furrow_jobs "
      "WHERE state IN ('queued', 'running') AND model = job.model AND position < job.position))) "
      "ORDER BY (SELECT job_turn FROM furrow_owners WHERE owner = job.owner), position LIMIT 1",
      database_.backend().dialect.now_ms);
  std::optional<TrainingJob> job;
  RETURN_IF_ERROR(
      WriteIfFound(database_, next, only_id,
                   [&](sql::Transaction& transaction, const sql::Record& row) -> absl::Status {
                     ASSIGN_OR_RETURN(job, Take(transaction, row.Text(0), term));
                     return absl::OkStatus();
                   }));
  return job;
}

absl::Status Leases::WriteIfHeld(const TrainingJob& job,
                                 const std::function<absl::Status(sql::Transaction&)>& body) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(
        const sql::Rows held,
        transaction.sql.Query(
            "SELECT id FROM furrow_jobs WHERE id = $1 AND state = 'running' AND lease = $2",
            {job.id, job.lease}));
    return held.empty() ? LeaseLost() : body(transaction);
  });
}

absl::Status Leases::Renew(const TrainingJob& job, std::chrono::milliseconds term,
                           std::string_view progress) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET lease_end_ms = $2, progress = $3 WHERE id = $1",
        {job.id, transaction.now_ms + term.count(), sql::Bytes{progress}});
  });
}

absl::Status Leases::Publish(const TrainingJob& job, const StagedVersion& version,
                             const Promotion& promotion) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(transaction.sql, job.model));
    if (TargetOf(aliases, kDefaultAlias) != promotion.serving) {
      return absl::AbortedError("the serving version changed");
    }
    ASSIGN_OR_RETURN(const AddedVersion added, AddVersionIn(transaction, version));
    RETURN_IF_ERROR(DropFitsIn(transaction, job.id));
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

absl::Status Leases::AwaitFits(const TrainingJob& job, std::span<const std::string> orders,
                               int64_t fits_planned) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(AddFitsIn(transaction, job, orders));
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET lease = '', lease_end_ms = $2, fits_planned = $3, progress = '' "
        "WHERE id = $1",
        {job.id, std::numeric_limits<int64_t>::max(), fits_planned});
  });
}

absl::Status Leases::Skip(const TrainingJob& job, const std::string& reason) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(DropFitsIn(transaction, job.id));
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET state = 'cancelled', lease = '', remark = $2, end_ms = $3 "
        "WHERE id = $1",
        {job.id, sql::Bytes{reason}, transaction.now_ms});
  });
}

absl::Status Leases::Fail(const TrainingJob& job, const absl::Status& cause) {
  return WriteIfHeld(
      job, [&](sql::Transaction& transaction) { return FailIn(transaction, job, cause); });
}

absl::Status Leases::Requeue(const TrainingJob& job, int attempts, const std::string& remark) {
  return WriteIfHeld(job, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        "UPDATE furrow_jobs SET state = 'queued', attempts = $2, lease = '', lease_end_ms = 0, "
        "progress = '', remark = $3 WHERE id = $1",
        {job.id, attempts, sql::Bytes{Cut(remark)}});
  });
}

absl::Status Leases::Retry(const TrainingJob& job, const absl::Status& cause) {
  if (job.attempts >= kMostAttempts) return Fail(job, OutOfAttempts(cause));
  return Requeue(job, job.attempts, RetryRemark(job, std::string(cause.message())));
}

absl::Status Leases::HandBack(const TrainingJob& job) {
  return Requeue(job, job.attempts - 1, "its worker stopped, and handed it back");
}

}  // namespace furrow
