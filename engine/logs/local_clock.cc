#include "engine/logs/local_clock.h"

#include <algorithm>

#include "engine/logs/archive.h"

namespace furrow::logs {
namespace {

constexpr int64_t kHourMs = 3'600'000;
// For samples that are a little out of order, or out of step.
constexpr int64_t kSlackMs = 10'000;
constexpr int64_t kLongestIntervalMs = 300'000;
constexpr double kFixErrorM = 20;
// Summer time ends once in a job; the bound keeps times from overflowing.
constexpr int64_t kMostHours = 100;

}  // namespace

bool LocalClock::Continues(const Sample& sample, int64_t time_ms) const {
  const int64_t step_ms = time_ms - last_ms_;
  if (step_ms < -kSlackMs || step_ms > 2 * interval_ms_ + kSlackMs) return false;
  if (step_ms >= 0 && sample.fuel_counter_l < counter_l_) return false;
  const Position position{sample.latitude, sample.longitude};
  return !position.IsFix() || !position_.known() ||
         Between(position_, position).Length() <=
             kFixErrorM + kTopSpeedMPerS * std::abs(Seconds(step_ms));
}

int64_t LocalClock::TimeOf(const Sample& sample) {
  int64_t time_ms = sample.time_ms + hours_ * kHourMs;
  if (first_ms_ < 0) first_ms_ = last_ms_ = time_ms;
  const bool starts_over = time_ms == first_ms_;
  if (time_ms < last_ms_ && !starts_over && hours_ < kMostHours &&
      Continues(sample, time_ms + kHourMs)) {
    ++hours_;
  } else if (hours_ > 0 && Continues(sample, time_ms - kHourMs)) {
    --hours_;  // a straggler from before the change, or the change was only one late sample
  }
  time_ms = std::min(sample.time_ms + hours_ * kHourMs, kLatestTimeMs);
  if (time_ms > last_ms_) interval_ms_ = std::min(time_ms - last_ms_, kLongestIntervalMs);
  last_ms_ = time_ms;
  if (const Position position{sample.latitude, sample.longitude}; position.IsFix()) {
    position_ = position;
  }
  if (std::isfinite(sample.fuel_counter_l)) counter_l_ = sample.fuel_counter_l;
  return time_ms;
}

void LocalClock::Keep(Archive& archive) {
  archive.Integer(hours_, 0, kMostHours);
  archive.Times(first_ms_, last_ms_, interval_ms_);
  archive.Place(position_);
  archive.Readings(counter_l_);
}

}  // namespace furrow::logs
