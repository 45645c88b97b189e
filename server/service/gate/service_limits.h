#pragma once

#include <cstddef>

namespace furrow {

inline constexpr int kDefaultConnectionAgeSeconds = 300;

// The limits that an operator can move; docs/reference/operations.md states the same. Each stream
// holds a thread, and so does each call that runs or waits on the store.
struct ServiceLimits {
  // Of predictions, and as many other calls, so that a slow store cannot keep predictions out.
  size_t calls = 256;
  size_t streams = 256;
  // Counted apart, so that a fleet cannot keep out uploads and watches.
  size_t log_streams = 2000;
  size_t queued_jobs = 100;  // of one owner
};

}  // namespace furrow
