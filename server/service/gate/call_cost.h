#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

namespace furrow {

// Foretells from one method's recent calls whether the next will be brief, so that handing it to
// another thread would add much to its cost. Thread-safe; of two records at once, one may be lost.
class CallCost {
 public:
  // The same as a reply may wait for others.
  static constexpr std::chrono::microseconds kBrief{250};
  // Parsing cannot be interrupted, so a wrong guess must not begin on more than this.
  static constexpr size_t kMostBriefBytes = size_t{128} << 10;

  // False until a call has been recorded, and for some calls after a costly one.
  bool IsBrief(size_t request_bytes) const;

  void Record(size_t request_bytes, std::chrono::nanoseconds cpu_time);

 private:
  std::atomic<double> ns_per_byte_ = 0;  // a fading maximum
};

// Unlike a clock's, it leaves out the time for which other threads had the core.
std::chrono::nanoseconds ThreadCpuTime();

}  // namespace furrow
