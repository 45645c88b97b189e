#pragma once

#include <cstddef>

namespace furrow {

inline constexpr int kDefaultConnectionAgeSeconds = 300;

// The limits that an operator can move; docs/operations.md states the same. Each open call and each
// stream holds a thread.
struct ServiceLimits {
  // Of predictions, and as many other calls, so that a slow store cannot keep predictions out.
  size_t calls = 256;
  size_t streams = 256;
  // Counted apart, so that a fleet cannot keep out uploads and watches.
  size_t log_streams = 2000;
  size_t queued_jobs = 100;  // of one owner
};

}  // namespace furrow
