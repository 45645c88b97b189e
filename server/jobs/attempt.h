#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>

#include "server/jobs/job_process.h"
#include "server/store/work_scope.h"

namespace furrow {

// What a worker can do with the job or the fit that it has claimed.
struct Lease {
  std::string name;  // for the log
  bool last_attempt;
  // Takes the latest progress, as a serialized stored::Progress.
  std::function<absl::Status(const std::string&)> renew;
  std::function<absl::Status(const absl::Status&)> retry;
  std::function<absl::Status(const absl::Status&)> fail;
  std::function<absl::Status()> hand_back;
};

// One attempt at a job or a fit. It renews the lease on a thread of its own, so that neither
// watching the process nor writing a large model waits on that, or makes it wait.
class Attempt {
 public:
  Attempt(Lease lease, std::stop_token stop);

  // The process's next event that is no progress. A failure that it reports is an error too.
  absl::StatusOr<job_process::Event> Await(JobProcess& process, const JobLimits& limits);

  // Work is not thrown away because the store is down for a while.
  absl::Status Persist(const std::function<absl::Status()>& write);

  // Records that the attempt ended in `cause`, and returns how, as a word for the metrics.
  std::string_view GiveUp(const absl::Status& cause);

 private:
  std::string Progress();

  WorkScope scope_;
  Lease lease_;
  std::stop_token stop_;
  std::mutex mutex_;
  stored::Progress progress_;  // guarded by mutex_
  std::atomic<bool> lost_ = false;
  std::jthread keeper_;
};

}  // namespace furrow
