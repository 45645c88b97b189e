#pragma once

#include <chrono>
#include <string>

#include "server/metrics/metrics.h"

namespace furrow {

// The header in which a caller may give its name.
inline constexpr char kActorHeader[] = "furrow-actor";

// One call, as its handler sees it, whatever transport carried it.
struct Call {
  std::string caller;        // its address
  std::string claimed_name;  // whatever it calls itself; nothing checks this
  std::string request_id;
  std::chrono::system_clock::time_point deadline = std::chrono::system_clock::time_point::max();

  CallRecord record;  // the handler fills this in, for the metrics

  // For the record of who changed what.
  std::string Actor() const;
};

}  // namespace furrow
