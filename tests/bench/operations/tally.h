#pragma once

#include <grpcpp/support/status.h>

#include <map>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"

namespace furrow {

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// How calls ended. Thread-safe.
class CallTally {
 public:
  void Add(const absl::Status& status) {
    const std::lock_guard lock(mutex_);
    ++(status.ok() ? ok_ : failures_[status.ToString()]);
  }

  size_t ok() const {
    const std::lock_guard lock(mutex_);
    return ok_;
  }

  size_t failed() const {
    const std::lock_guard lock(mutex_);
    size_t count = 0;
    for (const auto& [status, times] : failures_) count += times;
    return count;
  }

  // A line for each different failure, with its count.
  std::string Failures() const {
    const std::lock_guard lock(mutex_);
    return absl::StrJoin(failures_, "\n", absl::PairFormatter(": "));
  }

 private:
  mutable std::mutex mutex_;
  size_t ok_ = 0;
  std::map<std::string, size_t> failures_;
};

}  // namespace furrow
