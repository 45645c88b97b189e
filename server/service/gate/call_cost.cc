#include "server/service/gate/call_cost.h"

#include <algorithm>
#include <ctime>

namespace furrow {

bool CallCost::IsBrief(size_t request_bytes) const {
  const std::chrono::duration<double, std::nano> expected(
      ns_per_byte_.load(std::memory_order_relaxed) * static_cast<double>(request_bytes));
  return request_bytes <= kMostBriefBytes && expected.count() > 0 && expected <= kBrief;
}

void CallCost::Record(size_t request_bytes, std::chrono::nanoseconds cpu_time) {
  // So a caller who mixes cheap and costly calls seldom gets a costly one taken for brief.
  constexpr double kFading = 0.9;
  const double latest = static_cast<double>(cpu_time.count()) /
                        static_cast<double>(std::max<size_t>(1, request_bytes));
  ns_per_byte_.store(std::max(latest, kFading * ns_per_byte_.load(std::memory_order_relaxed)),
                     std::memory_order_relaxed);
}

std::chrono::nanoseconds ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace furrow
