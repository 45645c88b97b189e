#pragma once

#include "engine/data/problem.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"

namespace furrow {

// The share of a job's time spent working, where the caller gives none. ASABE D497 puts tillage
// at 70-90%.
inline constexpr double kFieldEfficiencyPct = 80;
inline constexpr double kFieldEfficiencySpreadPct = 10;

// Refuses a plan that would run past the longest valid job, about three years. Absent passes.
inline absl::Status CheckPlannedHours(double hours) {
  if (!(hours * 3600 > quantity::kTotalTime.max)) return absl::OkStatus();
  return BadField(
      code::kOutOfRange, quantity::kArea.name,
      Format("would take %.0f hours at this width and speed. Is it in another unit?", hours));
}

}  // namespace furrow
