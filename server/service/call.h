#pragma once

#include <chrono>
#include <string>

#include "server/metrics/metrics.h"

namespace furrow {

// One call, as its handler sees it, whatever transport carried it.
struct Call {
  std::string caller;
  std::string request_id;
  std::chrono::system_clock::time_point deadline = std::chrono::system_clock::time_point::max();

  CallRecord record;  // the handler fills this in, for the metrics
};

}  // namespace furrow
