#include "engine/logs/fuel_counter.h"

#include <algorithm>
#include <utility>

#include "engine/logs/archive.h"
#include "engine/logs/signals.h"

namespace furrow::logs {
namespace {

// A counter that is logged only when it moves, or once a minute, misses little at a job's ends.
constexpr double kForgivenSilenceS = 120;
// A counter has stuck if it has not moved for this long or, by the rate, this much. Whole liters
// come every half hour even from a small robot.
constexpr double kStuckS = 2400;
constexpr double kStuckL = 3;

// Counters move in whole liters, in J1939's half liters, or finely.
double ResolutionOf(double counter_l) {
  for (const double step_l : {1.0, 0.5}) {
    if (std::fmod(counter_l, step_l) == 0) return step_l;
  }
  return 0;
}

}  // namespace

void FuelCounter::Pass(const Interval& interval, double by_rate_l) {
  wait_.seconds += interval.seconds;
  wait_.active_s += interval.active_s;
  wait_.silent_s += interval.active_s;
  if (std::isnan(by_rate_l)) {
    wait_.unrated_s += interval.active_s;
  } else {
    wait_.by_rate_l += by_rate_l;
  }
  wait_.gap = wait_.gap || interval.kind == Interval::Kind::kGap;
  wait_.pause = wait_.pause || interval.kind == Interval::Kind::kPause;
}

bool FuelCounter::IsPossible(double rise_l) const {
  constexpr double kRateError = 1.5;
  // Some counters are updated less often than they are logged.
  constexpr double kLagS = 10;
  if (rate_was_impossible_ && !wait_.gap && wait_.unrated_s == 0) {
    return rise_l <= kRateError * wait_.by_rate_l + std::max(resolution_l_, 0.1);
  }
  const double lag_s = liters_ == 0 ? kLagS : 1;
  return rise_l <= kTopFuelLPerH * (wait_.seconds + lag_s) / 3600 + resolution_l_;
}

double FuelCounter::StandIn() {
  blind_s_ += wait_.unrated_s;
  return wait_.by_rate_l;
}

double FuelCounter::Read(double counter_l, Corrections& corrections) {
  const double rise_l = counter_l - last_l_;
  const double silent_s = std::exchange(wait_.silent_s, 0);
  resolution_l_ = std::min(resolution_l_, ResolutionOf(counter_l));
  const bool wavers = rise_l < 0 && rise_l >= -1 && counter_l > last_l_ / 2;
  if (rise_l == 0 || wavers) {
    if (wavers) ++corrections[Correction::kInvalidValue];
    wait_.gap = wait_.pause = false;
    return 0;
  }
  double liters = rise_l;
  if (std::isnan(rise_l)) {
    liters = silent_s > kForgivenSilenceS ? StandIn() : 0;
  } else if (wait_.pause) {
    liters = 0;
  } else if (rise_l < 0) {
    ++corrections[Correction::kCounterReset];
    liters = IsPossible(counter_l) ? std::max(counter_l, wait_.by_rate_l) : StandIn();
  } else if (!IsPossible(rise_l)) {
    ++corrections[Correction::kCounterJump];
    liters = StandIn();
  }
  liters_ += liters;
  const bool in_gap = wait_.gap;
  if (in_gap) gap_l_ += std::max(0.0, liters - resolution_l_);
  last_l_ = counter_l;
  wait_ = {};
  rate_was_impossible_ = false;
  return in_gap ? 0 : liters;
}

std::optional<FuelReading> FuelCounter::Total() const {
  if (std::isnan(last_l_)) return std::nullopt;
  FuelReading total{"counter", liters_, blind_s_, gap_l_, resolution_l_};
  const bool rated = wait_.unrated_s == 0;
  if (rated ? wait_.by_rate_l > kStuckL : wait_.active_s > kStuckS) {
    total.blind_s += wait_.active_s;
  } else if (wait_.silent_s > kForgivenSilenceS) {
    total.blind_s += wait_.silent_s;
  }
  return total;
}

void FuelCounter::Keep(Archive& archive) {
  archive.Levels(last_l_);
  archive.Amounts(wait_.seconds, wait_.active_s, wait_.unrated_s, wait_.by_rate_l, wait_.silent_s,
                  liters_, gap_l_, blind_s_, resolution_l_);
  for (bool* flag : {&wait_.gap, &wait_.pause, &rate_was_impossible_}) archive.Flag(*flag);
}

}  // namespace furrow::logs
