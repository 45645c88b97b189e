#include "engine/logs/movement/stepper.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/logs/token/archive.h"
#include "engine/logs/track.h"

namespace furrow::logs {
namespace {

// A second, less the jitter of a log that means to have one.
constexpr double kShortestStepS = 0.95;
// A fix that has not changed may only be a slow receiver's, repeated.
constexpr double kLongestRepeatS = 10;
// Over a longer step, the straight line between two fixes cuts corners that the speed does not.
constexpr double kLongestChordS = 15;

// Twice the jitter is about six standard deviations of a fix, at which noise adds 3%.
constexpr double kStepInJitters = 2;
constexpr double kJitterMemory = 0.95;
constexpr double kLongestNoisyStepS = 6.5;
constexpr double kCrawlMPerS = 0.1;

}  // namespace

void Stepper::Pass(int64_t from_ms, int64_t to_ms, const Sample& held, const Consumption& used) {
  const double seconds = Seconds(to_ms - from_ms);
  (held.working == true ? step_.working : step_.other).Add(from_ms, to_ms, held, used.energy_kwh);
  if (held.working != true) {
    step_.other_liters += used.liters;
    if (used.engine_off) step_.engine_off_s += seconds;
  }
  step_.signaled = held.working.has_value();
  if (std::isnan(held.speed_km_per_h)) return;
  by_speed_.seconds += seconds;
  by_speed_.meters += seconds * held.speed_km_per_h / 3.6;
}

bool Stepper::Reach(const Sample& sample, Corrections& corrections, Track* track) {
  const Position position = sample.position();
  const bool followed = fixes_.Follows(sample.time_ms);
  const auto accepted =
      position.known() ? fixes_.Add(position, sample.time_ms, corrections) : std::nullopt;
  if (!accepted) {
    if (followed) return false;
    if (!position.known()) fixes_ = {};
    const bool ends = step_.seconds() >= kShortestStepS;
    if (ends) Close();
    return ends;
  }
  if (track != nullptr) track->AddFix(sample.time_ms, position, accepted->joined);
  // The time before a first fix is a step of its own.
  if (!followed && !accepted->joined) {
    Close();
    return true;
  }
  step_.motion = Step::Motion::kFixes;
  step_.move = step_.move + accepted->move;
  NoteJitter(accepted->move, sample.time_ms);
  if (!IsLongEnough(accepted->move)) return false;
  Close();
  if (step_.motion == Step::Motion::kSpeed) ++corrections[Correction::kNoFix];
  return true;
}

void Stepper::NoteJitter(Offset move, int64_t time_ms) {
  tick_move_ = tick_move_ + move;
  const double seconds = Seconds(time_ms - tick_ms_);
  if (seconds < kShortestStepS) return;
  tick_ms_ = time_ms;
  const Offset velocity = std::exchange(tick_move_, {}) * (1 / seconds);
  const double change = (velocity - std::exchange(velocity_, velocity)).Length();
  jitter_m_per_s_ = kJitterMemory * jitter_m_per_s_ + (1 - kJitterMemory) * change;
}

// A step as short as the noise is lengthened by it. A parked machine's steps are left short, which
// is how its drift shows.
bool Stepper::IsLongEnough(Offset move) const {
  const double seconds = step_.seconds();
  if (move.Dot(move) == 0) return seconds >= kLongestRepeatS;
  const bool goes = !step_.working.empty() || by_speed_.meters > kCrawlMPerS * seconds;
  const bool noisy = goes && step_.move.Length() < kStepInJitters * jitter_m_per_s_;
  return seconds >= (noisy ? kLongestNoisyStepS : kShortestStepS);
}

void Stepper::Close() {
  Step& step = step_;
  const Amount by_speed = std::exchange(by_speed_, {});
  const double seconds = step.seconds();
  const bool has_speed = by_speed.seconds > seconds / 2;
  const double driven_m = has_speed ? by_speed.meters / by_speed.seconds * seconds : 0;
  double meters = step.move.Length();
  if (meters == 0 && driven_m > kCrawlMPerS * seconds) {
    // There is no fix, or a receiver that has lost it repeats the last.
    step.motion = Step::Motion::kSpeed;
    meters = driven_m;
    reckoned_m_ += driven_m;
  } else if (meters > 0 && (reckoned_m_ > 0 || seconds > kLongestChordS)) {
    meters = std::max(driven_m, meters - std::exchange(reckoned_m_, 0));
  } else if (has_speed) {
    step.motion = std::max(step.motion, Step::Motion::kSpeed);
  }
  step.SetMeters(meters);
}

void Stepper::BeginStep() {
  // Each tally apart, as all of a step would be cleared by a string instruction, which stalls.
  static constexpr Step kNoStep;
  step_.working = kNoStep.working;
  step_.other = kNoStep.other;
  step_.other_liters = {};
  step_.engine_off_s = 0;
  step_.signaled = false;
  step_.motion = kNoStep.motion;
  step_.move = {};
}

Step Stepper::Finish() {
  Close();
  const Step last = step_;
  *this = {};
  return last;
}

void Stepper::Serialize(Archive& archive) {
  fixes_.Serialize(archive);
  step_.Serialize(archive);
  archive.Amounts(by_speed_.seconds, by_speed_.meters, reckoned_m_, jitter_m_per_s_);
  archive.Move(velocity_);
  archive.Move(tick_move_);
  archive.Times(tick_ms_);
}

}  // namespace furrow::logs
