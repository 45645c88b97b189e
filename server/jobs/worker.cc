#include "server/jobs/worker.h"

#include <spdlog/spdlog.h>

#include <mutex>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/jobs/job_process.h"
#include "server/jobs/publish.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

constexpr milliseconds kClaimPause(200);
// A renewal also carries the progress and finds out about a cancellation.
constexpr milliseconds kRenewalPause(300);
constexpr milliseconds kEventPatience(100);
constexpr milliseconds kRetryPause(500);

// Faults of the moment, as opposed to the job's own, which another attempt would only repeat.
bool MayPass(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsAborted(status);
}

// Renews a job's lease on a thread of its own, so that neither watching the process nor writing a
// large model waits on it, or makes it wait.
class LeaseKeeper {
 public:
  LeaseKeeper(Leases& leases, const JobRecord& job, milliseconds term)
      : thread_(Periodically(kRenewalPause, [this, &leases, &job, term] {
          if (IsLeaseLost(leases.Renew(job, term, Progress()))) lost_ = true;
        })) {}

  bool lost() const { return lost_; }

  void SetProgress(const stored::Progress& progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
  }

 private:
  std::string Progress() {
    const std::lock_guard lock(mutex_);
    return progress_.SerializeAsString();
  }

  std::mutex mutex_;
  stored::Progress progress_;  // guarded by mutex_
  std::atomic<bool> lost_ = false;
  std::jthread thread_;
};

// One attempt at one job.
class Attempt {
 public:
  Attempt(Store& store, Registry& registry, const WorkerOptions& options, const JobRecord& job,
          std::stop_token stop)
      : store_(store),
        registry_(registry),
        options_(options),
        job_(job),
        stop_(std::move(stop)),
        keeper_(store.leases, job, std::chrono::seconds(options.limits.lease_seconds)) {}

  // Returns how it ended, as a word for the metrics.
  std::string_view Run() {
    const absl::StatusOr<job_process::Trained> trained = Supervise();
    absl::Status status = trained.status();
    if (status.ok()) status = Persist([&] { return Publish(store_, registry_, job_, *trained); });
    if (status.ok()) return "succeeded";
    if (stop_.stop_requested() && store_.leases.HandBack(job_).ok()) return "handed_back";
    if (keeper_.lost() || stop_.stop_requested() || IsLeaseLost(status)) return "lost";
    // Only the code: a message may quote a farm's values.
    spdlog::info("{} met {}", job_.id, absl::StatusCodeToString(status.code()));
    const bool again = MayPass(status);
    const absl::Status recorded = Persist([&] {
      return again ? store_.leases.Retry(job_, status) : store_.leases.Fail(job_, status);
    });
    if (!recorded.ok()) return "lost";
    return again && job_.attempts < kMostAttempts ? "retried" : "failed";
  }

 private:
  absl::StatusOr<job_process::Trained> Supervise() {
    const JobLimits& limits = options_.limits;
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(limits.seconds);
    ASSIGN_OR_RETURN(const std::unique_ptr<JobProcess> process,
                     JobProcess::Start(options_.program, store_.location, job_.id, limits));
    while (!stop_.stop_requested() && !keeper_.lost()) {
      if (Clock::now() > deadline) {
        return absl::DeadlineExceededError(
            Format("it ran for over its %d s; raise --job-seconds, or train on fewer rows or with "
                   "a smaller learner",
                   limits.seconds));
      }
      ASSIGN_OR_RETURN(std::optional<job_process::Event> event, process->Next(kEventPatience));
      if (!event) continue;
      if (event->has_trained()) return std::move(*event->mutable_trained());
      if (event->has_failure()) {
        return absl::Status(static_cast<absl::StatusCode>(event->failure().code()),
                            event->failure().message());
      }
      keeper_.SetProgress(event->progress());
    }
    return absl::CancelledError("it was stopped");
  }

  // A trained model is not thrown away because the store is down for a while.
  absl::Status Persist(const std::function<absl::Status()>& write) {
    absl::Status status = write();
    while (MayPass(status) && !keeper_.lost() && Pause(stop_, kRetryPause)) status = write();
    return status;
  }

  Store& store_;
  Registry& registry_;
  const WorkerOptions& options_;
  const JobRecord& job_;
  std::stop_token stop_;
  LeaseKeeper keeper_;
};

}  // namespace

std::jthread StartWorker(Store& store, Registry& registry, Metrics& metrics,
                         WorkerOptions options) {
  return std::jthread([&, options = std::move(options)](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      // The thread that follows the store reports its errors.
      const std::optional<JobRecord> job =
          store.leases.Claim(std::chrono::seconds(options.limits.lease_seconds), options.only_job)
              .value_or(std::nullopt);
      if (!job) {
        Pause(stop, kClaimPause);
        continue;
      }
      spdlog::info("{} for {} started, attempt {}", job->id, job->model, job->attempts);
      const Clock::time_point start = Clock::now();
      const std::string_view outcome = Attempt(store, registry, options, *job, stop).Run();
      spdlog::info("{} for {}: {}", job->id, job->model, outcome);
      metrics.RecordAttempt(outcome, std::chrono::duration<double>(Clock::now() - start).count());
    }
  });
}

}  // namespace furrow
