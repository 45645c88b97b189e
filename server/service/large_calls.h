#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"

namespace furrow {

// Lets only a few large calls run at once. A running call takes tens of times its request in
// memory, and more of them than cores would finish no sooner. The others wait, holding only their
// bytes. Thread-safe.
class LargeCalls {
 public:
  using Deadline = std::chrono::system_clock::time_point;
  using Seconds = std::chrono::duration<double>;

  // A running call's place, which it leaves when this is destroyed.
  struct Leaver {
    size_t bytes;
    std::chrono::steady_clock::time_point began;
    void operator()(LargeCalls* calls) const { calls->Leave(*this); }
  };
  using Turn = std::unique_ptr<LargeCalls, Leaver>;

  LargeCalls(size_t most_running, size_t most_bytes, Seconds longest_wait = Seconds::max())
      : most_running_(most_running), most_bytes_(most_bytes), longest_wait_(longest_wait) {}

  // Waits for a turn. RESOURCE_EXHAUSTED at once if the running and waiting requests would be too
  // many bytes, or if at the pace of the latest calls the wait would be too long.
  absl::StatusOr<Turn> Enter(size_t bytes, Deadline deadline);

  // Waits until no call is running or waiting, and returns the time since the last one left. Any
  // still waiting at the deadline, and all later ones, are UNAVAILABLE.
  std::chrono::steady_clock::duration Drain(Deadline deadline);

 private:
  void Leave(const Leaver& turn);
  bool WouldWaitTooLong() const;

  const size_t most_running_;
  const size_t most_bytes_;
  const Seconds longest_wait_;

  std::mutex mutex_;
  std::condition_variable turn_free_;
  std::condition_variable left_;
  bool drained_ = false;
  size_t running_ = 0;
  size_t bytes_ = 0;
  size_t waiting_ = 0;
  Seconds usual_turn_{0};  // a fading mean
  std::chrono::steady_clock::time_point last_left_;
};

}  // namespace furrow
