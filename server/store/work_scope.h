#pragma once

#include <chrono>
#include <optional>
#include <utility>

namespace furrow {

// Marks one piece of work on this thread: a call, an attempt at a job, or a fleet's round. The
// store refuses its writes for an owner that was erased after it began, even once that erasure has
// ended.
class WorkScope {
 public:
  WorkScope() : outer_(std::exchange(current_, this)) {}
  WorkScope(const WorkScope&) = delete;
  WorkScope& operator=(const WorkScope&) = delete;
  ~WorkScope() { current_ = outer_; }

  // How long this thread's work has run. Empty outside any.
  static std::optional<std::chrono::milliseconds> Age() {
    if (current_ == nullptr) return std::nullopt;
    return std::chrono::floor<std::chrono::milliseconds>(Clock::now() - current_->began_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static inline thread_local const WorkScope* current_ = nullptr;

  const WorkScope* outer_;
  Clock::time_point began_ = Clock::now();
};

}  // namespace furrow
