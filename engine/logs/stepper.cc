#include "engine/logs/stepper.h"

#include <algorithm>
#include <utility>

#include "engine/logs/archive.h"
#include "engine/logs/track.h"

namespace furrow::logs {
namespace {

// A second, less the jitter of a log that means to have one.
constexpr double kShortestStepS = 0.95;
// A fix that has not changed may only be a slow receiver's, repeated.
constexpr double kLongestRepeatS = 10;
// Over a longer step, the straight line between two fixes cuts corners that the speed does not.
constexpr double kLongestChordS = 15;

}  // namespace

void Stepper::Pass(int64_t from_ms, int64_t to_ms, const Sample& held, Liters liters) {
  const Tally tally = Tally::Of(from_ms, to_ms, held.autonomous, held.engine_load_pct);
  if (held.working == true) {
    step_.working += tally;
  } else {
    step_.other += tally;
    step_.other_liters += liters;
  }
  step_.signaled = held.working.has_value();
  if (std::isnan(held.speed_km_per_h)) return;
  by_speed_.seconds += tally.seconds();
  by_speed_.meters += tally.seconds() * held.speed_km_per_h / 3.6;
}

std::optional<Step> Stepper::Reach(const Sample& sample, Corrections& corrections, Track* track) {
  const Position position{sample.latitude, sample.longitude};
  const bool followed = fixes_.Follows(sample.time_ms);
  const auto accepted =
      position.known() ? fixes_.Add(position, sample.time_ms, corrections) : std::nullopt;
  if (!accepted) {
    if (followed) return std::nullopt;
    if (!position.known()) fixes_ = {};
    return step_.seconds() >= kShortestStepS ? std::optional(Close()) : std::nullopt;
  }
  if (track != nullptr) track->AddFix(sample.time_ms, position, accepted->joined);
  // The time before a first fix is a step of its own.
  if (!followed && !accepted->joined) return Close();
  step_.motion = Step::Motion::kFixes;
  step_.move = step_.move + accepted->move;
  const double least_s = accepted->move.Length() > 0 ? kShortestStepS : kLongestRepeatS;
  return step_.seconds() >= least_s ? std::optional(Close()) : std::nullopt;
}

Step Stepper::Close() {
  Step step = std::exchange(step_, {});
  const Amount by_speed = std::exchange(by_speed_, {});
  const double seconds = step.seconds();
  double meters = step.move.Length();
  const bool has_speed = by_speed.seconds > seconds / 2;
  if (has_speed && (step.motion != Step::Motion::kFixes || seconds > kLongestChordS)) {
    meters = std::max(meters, by_speed.meters / by_speed.seconds * seconds);
    step.motion = std::max(step.motion, Step::Motion::kSpeed);
  }
  step.SetMeters(meters);
  return step;
}

Step Stepper::Finish() {
  fixes_ = {};
  return Close();
}

void Stepper::Keep(Archive& archive) {
  fixes_.Keep(archive);
  step_.Keep(archive);
  archive.Amounts(by_speed_.seconds, by_speed_.meters);
}

}  // namespace furrow::logs
