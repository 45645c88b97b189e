#include "engine/logs/local_clock.h"

#include <algorithm>
#include <chrono>

#include "engine/logs/archive.h"

namespace furrow::logs {
namespace {

constexpr int64_t kHourMs = 3'600'000;
// For samples that are a little out of order, or out of step.
constexpr int64_t kSlackMs = 10'000;
constexpr int64_t kLongestIntervalMs = 600'000;
constexpr double kFixErrorM = 20;
constexpr double kSamePlaceM = 60;
// Summer time ends once in a job; the bound keeps times from overflowing.
constexpr int64_t kMostHours = 100;

// Summer time ends at night, from September to November in the north and from February to April in
// the south, and the clock then reads 23:00 to 03:59.
bool MayEndSummer(int64_t time_ms) {
  using std::chrono::floor;
  const std::chrono::sys_time<std::chrono::milliseconds> time{std::chrono::milliseconds(time_ms)};
  const auto day = floor<std::chrono::days>(time);
  const auto month = static_cast<unsigned>(std::chrono::year_month_day(day).month());
  const auto hour = floor<std::chrono::hours>(time - day).count();
  return (hour == 23 || hour <= 3) && ((month >= 9 && month <= 11) || (month >= 2 && month <= 4));
}

}  // namespace

bool LocalClock::Continues(const Sample& sample, int64_t time_ms, bool expected) const {
  const int64_t step_ms = time_ms - last_ms_;
  const int64_t longest_ms = expected ? kLongestIntervalMs : 2 * interval_ms_ + kSlackMs;
  if (step_ms < -kSlackMs || step_ms > longest_ms) return false;
  if (step_ms >= 0 && sample.fuel_counter_l < counter_l_) return false;
  const bool counted = !std::isnan(sample.fuel_counter_l - counter_l_);
  if (!sample.position().IsFix() || !position_.known()) return expected || counted;
  const double reach_m = kFixErrorM + kTopSpeedMPerS * std::abs(Seconds(step_ms));
  return Between(position_, sample.position()).Length() <=
         (expected || counted ? reach_m : std::min(reach_m, kSamePlaceM));
}

int64_t LocalClock::TimeOf(const Sample& sample) {
  int64_t time_ms = sample.time_ms + hours_ * kHourMs;
  if (first_ms_ < 0) first_ms_ = last_ms_ = time_ms;
  const bool starts_over = time_ms == first_ms_;
  if (time_ms < last_ms_ && !starts_over && hours_ < kMostHours &&
      Continues(sample, time_ms + kHourMs, MayEndSummer(sample.time_ms))) {
    ++hours_;
  } else if (hours_ > 0 && Continues(sample, time_ms - kHourMs, /*expected=*/true)) {
    --hours_;  // a straggler from before the change, or the change was only one late sample
  }
  time_ms = std::min(sample.time_ms + hours_ * kHourMs, kLatestTimeMs);
  if (time_ms > last_ms_) interval_ms_ = std::min(time_ms - last_ms_, kLongestIntervalMs);
  last_ms_ = time_ms;
  if (const Position position = sample.position(); position.IsFix()) {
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
