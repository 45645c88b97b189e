#pragma once

#include <optional>

#include "engine/data/estimate.h"
#include "engine/logs/corrections.h"
#include "engine/logs/fuel_signal.h"

namespace furrow::logs {

class Archive;

// Sums the rises of a fuel counter. A counter is its own rate signal integrated, impossible values
// too, so where it cannot be believed the cleaned rate stands in.
class FuelCounter {
 public:
  // `by_rate_l` is absent if the interval had no rate.
  void Pass(const Interval& interval, double by_rate_l);
  void NoteImpossibleRate() { rate_was_impossible_ = true; }

  // Takes the reading at the end of the interval, and returns the liters that it adds.
  double Read(double counter_l, Corrections& corrections);

  // Nullopt if there was no reading.
  std::optional<FuelReading> Total() const;

  void Keep(Archive& archive);

 private:
  // Since the counter last moved.
  struct Wait {
    double seconds = 0;
    double active_s = 0;
    double unrated_s = 0;  // of the active time
    double by_rate_l = 0;
    double silent_s = 0;  // active, since the latest reading
    bool gap = false;
    bool pause = false;
  };

  bool IsPossible(double rise_l) const;
  double StandIn();

  double last_l_ = kAbsent;
  Wait wait_;
  bool rate_was_impossible_ = false;
  double liters_ = 0;
  double gap_l_ = 0;
  double blind_s_ = 0;
  double resolution_l_ = 1;
};

}  // namespace furrow::logs
