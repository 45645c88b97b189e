#pragma once

#include "engine/logs/clean/fix_filter.h"
#include "engine/logs/sample.h"
#include "engine/logs/tally.h"

namespace furrow::logs {

class Track;

// What the machine used between two samples.
struct Consumption {
  Liters liters;
  double energy_kwh = 0;
  bool engine_off = false;  // if it stood
};

// Gathers samples into steps, and gives each its distance: from the fixes, or else the speed.
// Faster fixes than one a second would add their noise to the distance, and nothing else.
class Stepper {
 public:
  // The time between two samples, during which `held` applied.
  void Pass(int64_t from_ms, int64_t to_ms, const Sample& held, const Consumption& used);

  // Takes the position at the end of that time. Returns whether the step ends here. If so, the
  // caller reads it where it is, as it is large, and then calls BeginStep.
  bool Reach(const Sample& sample, Corrections& corrections, Track* track);
  const Step& step() const { return step_; }
  void BeginStep();

  // At a gap or the job's end: returns what is left, and forgets the position.
  Step Finish();

  void Serialize(Archive& archive);

 private:
  void NoteJitter(Offset move, int64_t time_ms);
  bool IsLongEnough(Offset move) const;
  void Close();

  FixFilter fixes_;
  Step step_;
  Amount by_speed_;        // of the step's time that had a speed
  double reckoned_m_ = 0;  // by the speed, since the fix last changed

  // How much the velocity changes from one second's fixes to the next, which is mostly their noise.
  double jitter_m_per_s_ = 0;
  Offset velocity_;
  Offset tick_move_;
  int64_t tick_ms_ = -1;
};

}  // namespace furrow::logs
