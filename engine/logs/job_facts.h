#pragma once

#include <string>

#include "engine/data/estimate.h"

namespace furrow::logs {

// What is known of a job besides its samples. Any of it may be empty or absent.
struct JobFacts {
  std::string machine_id;
  std::string job_id;
  std::string operation;
  double rated_power_kw = kAbsent;
  double rated_engine_speed_rpm = kAbsent;  // at full throttle
  double width_m = kAbsent;                 // wins over the samples' own
};

}  // namespace furrow::logs
