#include "server/store/fits.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/attempts.h"
#include "server/store/blobs.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

constexpr char kSelectFits[] =
    "SELECT job_id, number, work_order, attempts, lease, outcome_blob, failure, owner "
    "FROM furrow_fits ";
constexpr char kOne[] = " WHERE job_id = $1 AND number = $2";

// Owners take turns, and so do the studies of each, of enough fits to be worth starting a process
// and reading the rows for.
constexpr int64_t kFitsPerTurn = 16;

FitRecord ToFitRecord(const sql::Record& row) {
  return {row.Text(0), row.Int(1),  row.Text(2), static_cast<int>(row.Int(3)),
          row.Text(4), row.Text(5), row.Text(6), row.Text(7)};
}

absl::Status EndIn(sql::Transaction& transaction, const FitRecord& fit, const std::string& blob,
                   const absl::Status& failure) {
  RETURN_IF_ERROR(transaction.sql.Run(
      std::string("UPDATE furrow_fits SET done = 1, lease = '', outcome_blob = $3, failure = $4") +
          kOne,
      {fit.job_id, fit.number, blob, sql::Bytes{std::string(failure.message())}}));
  ASSIGN_OR_RETURN(
      const sql::Rows left,
      transaction.sql.Query("SELECT number FROM furrow_fits WHERE done = 0 AND job_id = $1 LIMIT 1",
                            {fit.job_id}));
  return transaction.sql.Run(
      Format("UPDATE furrow_jobs SET fits_done = fits_done + 1%s WHERE id = $1",
             left.empty() ? ", lease_end_ms = 0" : ""),
      {fit.job_id});
}

// Counts a claim, and after a turn's last sends the job's owner to the back of the queue.
absl::Status CountClaim(sql::Session& session, const std::string& job_id) {
  return session.Run(
      "UPDATE furrow_owners SET fits_claimed = fits_claimed + 1, fit_turn = CASE WHEN "
      "(fits_claimed + 1) % $2 = 0 THEN (SELECT MAX(fit_turn) + 1 FROM furrow_owners) ELSE "
      "fit_turn END "
      "WHERE owner = (SELECT owner FROM furrow_jobs WHERE id = $1)",
      {job_id, kFitsPerTurn});
}

}  // namespace

absl::Status AddFitsIn(sql::Transaction& transaction, const TrainingJob& job,
                       std::span<const std::string> orders) {
  int64_t number = job.fits_done;
  for (const std::string& order : orders) {
    RETURN_IF_ERROR(transaction.sql.Run(
        "INSERT INTO furrow_fits (job_position, number, turn, job_id, work_order, owner) "
        "VALUES ($1, $2, $3, $4, $5, $6)",
        {job.position, number, number / kFitsPerTurn, job.id, sql::Bytes{order},
         OwnerOf(job.model)}));
    ++number;
  }
  return absl::OkStatus();
}

absl::Status DropFitsIn(sql::Transaction& transaction, const std::string& job_id) {
  RETURN_IF_ERROR(ReleaseBlobs(
      transaction, "SELECT outcome_blob FROM furrow_fits WHERE job_id = $1 AND outcome_blob <> ''",
      {job_id}));
  return transaction.sql.Run("DELETE FROM furrow_fits WHERE job_id = $1", {job_id});
}

absl::StatusOr<std::optional<FitRecord>> FitStore::Claim(std::chrono::milliseconds term,
                                                         const std::string& only_job) {
  const std::string free = Format("done = 0 AND lease_end_ms <= %s AND (job_id = $1 OR $1 = '')",
                                  database_.backend().dialect.now_ms);
  // The owner is chosen first, so that the index gives its next fit and none need be sorted.
  const std::string next = Format(
      "%s WHERE %s AND owner = (SELECT owner FROM furrow_owners AS one WHERE EXISTS (SELECT 1 FROM "
      "furrow_fits WHERE %s AND owner = one.owner) ORDER BY fit_turn, owner LIMIT 1) "
      "ORDER BY turn, job_position, number LIMIT 1",
      kSelectFits, free, free);
  std::optional<FitRecord> claimed;
  RETURN_IF_ERROR(WriteIfFound(
      database_, next, only_job,
      [&](sql::Transaction& transaction, const sql::Record& row) -> absl::Status {
        FitRecord fit = ToFitRecord(row);
        if (fit.attempts++ >= kMostAttempts)
          return EndIn(transaction, fit, "", OutOfAttempts(Vanished()));
        RETURN_IF_ERROR(CountClaim(transaction.sql, fit.job_id));
        fit.lease = RandomHex(16);
        claimed = fit;
        return transaction.sql.Run(
            std::string("UPDATE furrow_fits SET attempts = $3, lease = $4, lease_end_ms = $5") +
                kOne,
            {fit.job_id, fit.number, fit.attempts, fit.lease, transaction.now_ms + term.count()});
      }));
  return claimed;
}

absl::Status FitStore::WriteIfHeld(const FitRecord& fit,
                                   const std::function<absl::Status(sql::Transaction&)>& body) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(
        const sql::Rows held,
        transaction.sql.Query(Format("SELECT number FROM furrow_fits%s AND lease = $3", kOne),
                              {fit.job_id, fit.number, fit.lease}));
    return held.empty() ? LeaseLost() : body(transaction);
  });
}

absl::Status FitStore::Renew(const FitRecord& fit, std::chrono::milliseconds term) {
  return WriteIfHeld(fit, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(std::string("UPDATE furrow_fits SET lease_end_ms = $3") + kOne,
                               {fit.job_id, fit.number, transaction.now_ms + term.count()});
  });
}

absl::Status FitStore::Finish(const FitRecord& fit, std::string_view outcome) {
  ASSIGN_OR_RETURN(const auto blob, StagedBlob::Write(database_, outcome, fit.owner));
  return WriteIfHeld(fit, [&](sql::Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(blob->Commit(transaction));
    return EndIn(transaction, fit, blob->id(), absl::OkStatus());
  });
}

absl::Status FitStore::Fail(const FitRecord& fit, const absl::Status& cause) {
  return WriteIfHeld(
      fit, [&](sql::Transaction& transaction) { return EndIn(transaction, fit, "", cause); });
}

absl::Status FitStore::Requeue(const FitRecord& fit, int attempts) {
  return WriteIfHeld(fit, [&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        std::string("UPDATE furrow_fits SET attempts = $3, lease = '', lease_end_ms = 0") + kOne,
        {fit.job_id, fit.number, attempts});
  });
}

absl::Status FitStore::Retry(const FitRecord& fit, const absl::Status& cause) {
  return fit.attempts >= kMostAttempts ? Fail(fit, OutOfAttempts(cause))
                                       : Requeue(fit, fit.attempts);
}

absl::Status FitStore::HandBack(const FitRecord& fit) { return Requeue(fit, fit.attempts - 1); }

absl::StatusOr<std::vector<FitRecord>> FitStore::OfJob(const std::string& job_id) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(Format("%s WHERE job_id = $1 ORDER BY number", kSelectFits), {job_id}));
  return sql::Convert(rows, ToFitRecord);
}

absl::StatusOr<std::string> FitStore::ReadOutcome(const FitRecord& fit) {
  return ReadBlob(database_, fit.outcome_blob);
}

}  // namespace furrow
