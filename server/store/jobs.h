#pragma once

#include <string>
#include <vector>

#include "server/store/datasets.h"

namespace furrow {

namespace job_state {
inline constexpr std::string_view kQueued = "queued";
inline constexpr std::string_view kRunning = "running";
inline constexpr std::string_view kSucceeded = "succeeded";
inline constexpr std::string_view kFailed = "failed";
inline constexpr std::string_view kCancelled = "cancelled";
}  // namespace job_state

struct TrainingJob {
  // What was asked.
  std::string request_id;
  std::string request_digest;
  std::string model;
  DatasetRecord dataset;  // its name, id, task and rows, as they were when the job was made
  std::string spec;       // a v1.TrainingSpec; left out of lists
  bool promote_if_better = false;
  std::string creator;
  Allowance allowance;  // which the job, and then its version, must keep within

  // Set by the store.
  std::string id;
  int64_t position = 0;  // in the order of creation
  std::string state;
  int attempts = 0;
  std::string lease;     // known only to the worker that runs it now
  std::string progress;  // a store.Progress
  absl::StatusCode error_code = absl::StatusCode::kOk;
  // Why it failed, why it is being retried, or why its version serves or does not.
  std::string remark;
  uint32_t version = 0;
  bool promoted = false;
  int64_t create_ms = 0;
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  int64_t lease_end_ms = 0;
  // Of a study, once it has begun.
  int64_t fits_done = 0;
  int64_t fits_planned = 0;

  bool awaits_fits() const { return state == job_state::kRunning && lease.empty(); }
  bool ended() const { return state != job_state::kQueued && state != job_state::kRunning; }
};

// Of the jobs that have not ended.
struct JobCounts {
  int64_t queued = 0;
  int64_t running = 0;
  int64_t longest_wait_ms = 0;  // since a queued one was made
};

// Over all owners.
inline constexpr size_t kMaxQueuedJobs = 10000;

absl::StatusOr<TrainingJob> GetJobIn(sql::Session& session, const std::string& id);

// Queues a job, however many are queued. RESOURCE_EXHAUSTED if it would pass its allowance.
absl::StatusOr<TrainingJob> AddJobIn(sql::Transaction& transaction, const TrainingJob& asked);

// Jobs as their callers see them; workers use Leases. A job shows both its model and its rows, so
// it is an owner's only if both are. Thread-safe.
class TrainingJobStore {
 public:
  explicit TrainingJobStore(sql::Database& database) : database_(database) {}

  // The job that this request made before, if any. ALREADY_EXISTS if its id made another.
  absl::StatusOr<std::optional<TrainingJob>> FindRequest(const TrainingJob& asked);

  // Queues the job, unless its request has made one before, which it then returns.
  // RESOURCE_EXHAUSTED if the owner of its model has `most_queued` waiting.
  absl::StatusOr<TrainingJob> Create(const TrainingJob& asked, size_t most_queued = kMaxQueuedJobs);

  absl::StatusOr<TrainingJob> Get(const std::string& id, std::string_view owner = kAnyOwner);

  // The latest first, from before the given position. An empty model means all the owner's.
  absl::StatusOr<std::vector<TrainingJob>> List(const std::string& model, int64_t before_position,
                                                size_t count, std::string_view owner);

  absl::StatusOr<JobCounts> Count();

  // From this moment the job can publish nothing. FAILED_PRECONDITION if it has ended otherwise.
  absl::StatusOr<TrainingJob> Cancel(const std::string& id, const std::string& actor);

 private:
  sql::Database& database_;
};

}  // namespace furrow
