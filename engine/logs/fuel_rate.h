#pragma once

#include <optional>

#include "engine/logs/fuel_signal.h"

namespace furrow::logs {

class Archive;

// Integrates a fuel rate.
class FuelRate {
 public:
  // Returns the interval's liters; absent if the rate is.
  double Pass(const Interval& interval, double l_per_h);

  // Nullopt if there was no rate.
  std::optional<FuelReading> Total() const;

  void Keep(Archive& archive);

 private:
  double BlindS() const;

  double liters_ = 0;
  double rated_s_ = 0;
  double blind_s_ = 0;
  double dry_s_ = 0;  // busy, since the rate was last above zero
};

}  // namespace furrow::logs
