#pragma once

#include "absl/status/status.h"
#include "engine/tasks/results.h"
#include "engine/tasks/soil_temperature/stages.h"
#include "engine/tasks/soil_temperature/widths.h"

namespace furrow {

// Answers sites, walking each one's days in order so that no day can see a later one.
class Forecaster {
 public:
  // Both must outlive this object.
  Forecaster(const Fitted& fitted, const SoilStages& stages);

  absl::Status AnswerSite(const Row& row, Answer& answer) const;

 private:
  class Walk;

  const Fitted& fitted_;
  const SoilStages& stages_;
  ByDepth<DepthWidths> widths_;
};

}  // namespace furrow
