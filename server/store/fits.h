#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/store/jobs.h"

namespace furrow {

// One work item of a study.
struct FitRecord {
  std::string job_id;
  int64_t number = 0;
  std::string order;  // a study.Order
  int attempts = 0;
  std::string lease;
  // Once it is done it has one of these.
  std::string outcome_blob;
  std::string failure;
  std::string owner;  // of its job
};

// Queues more fits for a job, after those that it has.
absl::Status AddFitsIn(sql::Transaction& transaction, const TrainingJob& job,
                       std::span<const std::string> orders);

// For a job that ends.
absl::Status DropFitsIn(sql::Transaction& transaction, const std::string& job_id);

// Studies' fits as workers see them. Each has a lease of its own, which works as a job's does, so
// a worker that dies loses only the fit that it had. Thread-safe.
class FitStore {
 public:
  explicit FitStore(sql::Database& database) : database_(database) {}

  // A fit that nobody holds, of the owner whose turn it is and of its study that has had the fewest
  // turns; only of `only_job`, if that is given. One that has had all its attempts fails instead.
  absl::StatusOr<std::optional<FitRecord>> Claim(std::chrono::milliseconds term,
                                                 const std::string& only_job = "");

  absl::Status Renew(const FitRecord& fit, std::chrono::milliseconds term);

  // Either ends the fit. After the last of its round, the job can be claimed again.
  absl::Status Finish(const FitRecord& fit, std::string_view outcome);
  absl::Status Fail(const FitRecord& fit, const absl::Status& cause);

  // Queues the fit again, or fails it if this was its last attempt.
  absl::Status Retry(const FitRecord& fit, const absl::Status& cause);

  // Queues it again without counting the attempt, for a worker that is stopping.
  absl::Status HandBack(const FitRecord& fit);

  // In order.
  absl::StatusOr<std::vector<FitRecord>> OfJob(const std::string& job_id);
  absl::StatusOr<std::string> ReadOutcome(const FitRecord& fit);

 private:
  absl::Status WriteIfHeld(const FitRecord& fit,
                           const std::function<absl::Status(sql::Transaction&)>& body);
  absl::Status Requeue(const FitRecord& fit, int attempts);

  sql::Database& database_;
};

}  // namespace furrow
