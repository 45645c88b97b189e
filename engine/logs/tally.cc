#include "engine/logs/tally.h"

#include <algorithm>

#include "engine/logs/archive.h"

namespace furrow::logs {

Tally Tally::Of(int64_t from_ms, int64_t to_ms, std::optional<bool> autonomous, double load_pct) {
  Tally tally{.from_ms = from_ms, .to_ms = to_ms};
  Mode mode = Mode::kNotLogged;
  if (autonomous) mode = *autonomous ? Mode::kAutonomous : Mode::kManual;
  const double seconds = Seconds(to_ms - from_ms);
  tally.by_mode[static_cast<size_t>(mode)].seconds = seconds;
  if (!std::isnan(load_pct)) {
    tally.load_s = seconds;
    tally.load_pct_s = load_pct * seconds;
  }
  return tally;
}

void Tally::SetSpeed(double m_per_s) {
  for (Amount& amount : by_mode) amount.meters = amount.seconds * m_per_s;
}

Tally& Tally::operator+=(const Tally& other) {
  if (other.empty()) return *this;
  for (size_t mode = 0; mode < by_mode.size(); ++mode) {
    by_mode[mode].seconds += other.by_mode[mode].seconds;
    by_mode[mode].meters += other.by_mode[mode].meters;
  }
  load_s += other.load_s;
  load_pct_s += other.load_pct_s;
  from_ms = empty() ? other.from_ms : std::min(from_ms, other.from_ms);
  to_ms = std::max(to_ms, other.to_ms);
  return *this;
}

void Tally::Keep(Archive& archive) {
  archive.Times(from_ms);
  if (empty()) return;
  archive.Times(to_ms);
  for (Amount& amount : by_mode) archive.Amounts(amount.seconds, amount.meters);
  archive.Amounts(load_s, load_pct_s);
}

void Step::SetMeters(double distance_m) {
  const double speed = seconds() > 0 ? distance_m / seconds() : 0;
  working.SetSpeed(speed);
  other.SetSpeed(speed);
}

void Step::Keep(Archive& archive) {
  working.Keep(archive);
  other.Keep(archive);
  archive.Amounts(other_liters.by_rate, other_liters.by_counter);
  archive.Flag(signaled);
  auto number = static_cast<int64_t>(motion);
  archive.Integer(number, 0, static_cast<int64_t>(Motion::kFixes));
  motion = static_cast<Motion>(number);
  archive.Move(move);
}

}  // namespace furrow::logs
