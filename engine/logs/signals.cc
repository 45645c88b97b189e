#include "engine/logs/signals.h"

#include "engine/logs/archive.h"

namespace furrow::logs {
namespace {

constexpr int64_t kHoldMs = 120'000;

// J1939 reserves raw values from 0xFB, 0xFB00 or 0xFB000000 up for errors and "not available", and
// decoders scale them like any other: 251 km/h, 8,032 rpm, 251% and 3,213 L/h. These limits lie
// below those, at what no machine does.
struct Limit {
  float Sample::* signal;
  double most;
  Correction counted = Correction::kInvalidValue;
};

constexpr Limit kLimits[] = {
    {&Sample::speed_km_per_h, 130},
    {&Sample::engine_speed_rpm, 8000},
    {&Sample::engine_load_pct, 125},
    {&Sample::pto_power_kw, 2000},
    {&Sample::fuel_l_per_h, kTopFuelLPerH, Correction::kImpossibleFuelRate},
    {&Sample::tank_level_l, 5000},
    {&Sample::width_m, 100},
};

// 0xFB000000 milliliters.
constexpr double kReservedCounterL = 4'211'081;

template <typename Value>
bool Remove(Value& value, double most) {
  if (!(value < 0 || value > most)) return false;
  value = std::numeric_limits<Value>::quiet_NaN();
  return true;
}

}  // namespace

void Screen(Sample& sample, Corrections& corrections) {
  sample.speed_km_per_h = std::abs(sample.speed_km_per_h);  // some machines sign it in reverse
  for (const Limit& limit : kLimits) {
    if (Remove(sample.*limit.signal, limit.most)) ++corrections[limit.counted];
  }
  if (Remove(sample.fuel_counter_l, kReservedCounterL)) ++corrections[Correction::kInvalidValue];
  const Position position{sample.latitude, sample.longitude};
  if (position.known() && !position.IsFix()) {
    sample.latitude = sample.longitude = kAbsent;
    ++corrections[Correction::kNoFix];
  }
}

Sample HeldSignals::Advance(const Sample& sample) {
  const Sample before = held_;
  held_ = sample;
  for (size_t i = 0; i < kMeasurements.size(); ++i) {
    const auto signal = kMeasurements[i];
    if (!std::isnan(sample.*signal)) {
      measured_ms_[i] = sample.time_ms;
    } else if (sample.time_ms - measured_ms_[i] < kHoldMs) {
      held_.*signal = before.*signal;
    }
  }
  // A width of zero is how some implements say that they are not working.
  if (!(sample.width_m > 0)) held_.width_m = before.width_m;
  if (!sample.working) held_.working = before.working;
  if (!sample.autonomous) held_.autonomous = before.autonomous;
  return before;
}

void HeldSignals::Keep(Archive& archive) {
  for (size_t i = 0; i < kMeasurements.size(); ++i) {
    archive.Readings(held_.*kMeasurements[i]);
    archive.Times(measured_ms_[i]);
  }
  archive.Readings(held_.width_m);
  archive.Flag(held_.working);
  archive.Flag(held_.autonomous);
  for (const Limit& limit : kLimits) archive.Require(!Remove(held_.*limit.signal, limit.most));
}

}  // namespace furrow::logs
