#include "engine/logs/fuel_rate.h"

#include <cmath>

#include "engine/logs/archive.h"

namespace furrow::logs {
namespace {

// An engine cuts its fuel downhill, but no hill is this long: the sensor is dead.
constexpr double kLongestCoastS = 120;

}  // namespace

double FuelRate::BlindS() const { return blind_s_ + (dry_s_ > kLongestCoastS ? dry_s_ : 0); }

double FuelRate::Pass(const Interval& interval, double l_per_h) {
  if (std::isnan(l_per_h)) {
    blind_s_ += interval.active_s;
    return kAbsent;
  }
  if (l_per_h > 0) {
    blind_s_ = BlindS();
    dry_s_ = 0;
  } else if (interval.busy) {
    dry_s_ += interval.seconds;
  }
  const double liters = l_per_h * interval.logged_s() / 3600;
  liters_ += liters;
  rated_s_ += interval.logged_s();
  return liters;
}

std::optional<FuelReading> FuelRate::Total() const {
  if (rated_s_ == 0) return std::nullopt;
  return FuelReading{"rate", liters_, BlindS()};
}

void FuelRate::Keep(Archive& archive) { archive.Amounts(liters_, rated_s_, blind_s_, dry_s_); }

}  // namespace furrow::logs
