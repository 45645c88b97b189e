#pragma once

#include <array>

#include "engine/logs/corrections.h"
#include "engine/logs/sample.h"

namespace furrow::logs {

class Archive;

// The largest forage harvesters burn about half of this.
inline constexpr double kTopFuelLPerH = 400;

// Removes and counts the values that cannot be real.
void Screen(Sample& sample, Corrections& corrections);

// Each signal's latest value. Logs are sparse, so a state holds until it changes; a measurement
// holds only for a while, as its sensor may have died.
class HeldSignals {
 public:
  // What held from the sample before until `sample`, which must be screened and takes over.
  Sample Advance(const Sample& sample);

  void Keep(Archive& archive);

 private:
  static constexpr std::array kMeasurements = {&Sample::speed_km_per_h, &Sample::engine_speed_rpm,
                                               &Sample::engine_load_pct, &Sample::pto_power_kw,
                                               &Sample::fuel_l_per_h};

  Sample held_;
  std::array<int64_t, kMeasurements.size()> measured_ms_{};
  std::array<int64_t, kMeasurements.size()> period_ms_{};  // between its last two values
};

}  // namespace furrow::logs
