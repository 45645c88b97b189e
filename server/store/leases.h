#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "server/store/attempts.h"
#include "server/store/jobs.h"
#include "server/store/versions.h"

namespace furrow {

// Whether a job's version should take the default alias, and why.
struct Promotion {
  uint32_t serving = 0;  // the version that it was judged against; 0 if there was none
  bool wanted = false;
  std::string reason;
};

// Jobs as their workers see them. A claim gives the job a new lease, and each later call is checked
// against it in the same transaction, so a worker that wakes up after a takeover can change
// nothing. Thread-safe.
class Leases {
 public:
  explicit Leases(sql::Database& database) : database_(database) {}

  // A job that is queued, whose lease has run out, or whose fits are done: the oldest of the owner
  // whose last turn is the longest ago, or only `only_id`, if that is given. One that has had all
  // its attempts fails instead.
  absl::StatusOr<std::optional<TrainingJob>> Claim(std::chrono::milliseconds term,
                                                   const std::string& only_id = "");

  absl::Status Renew(const TrainingJob& job, std::chrono::milliseconds term,
                     std::string_view progress);

  // Adds the version, promotes it if wanted, and ends the job: all or nothing. ABORTED if the
  // default alias has moved since `promotion` was decided.
  absl::Status Publish(const TrainingJob& job, const StagedVersion& version,
                       const Promotion& promotion);

  // Queues a round of a study's fits, and lets go of the job until they are done.
  absl::Status AwaitFits(const TrainingJob& job, std::span<const std::string> orders,
                         int64_t fits_planned);

  // Ends the job as cancelled, since it has nothing to do.
  absl::Status Skip(const TrainingJob& job, const std::string& reason);

  absl::Status Fail(const TrainingJob& job, const absl::Status& cause);

  // Queues the job again, or fails it if this was its last attempt.
  absl::Status Retry(const TrainingJob& job, const absl::Status& cause);

  // Queues the job again without counting the attempt, for a worker that is stopping.
  absl::Status HandBack(const TrainingJob& job);

 private:
  absl::Status WriteIfHeld(const TrainingJob& job,
                           const std::function<absl::Status(sql::Transaction&)>& body);
  absl::Status Requeue(const TrainingJob& job, int attempts, const std::string& remark);

  sql::Database& database_;
};

}  // namespace furrow
