#pragma once

#include "engine/tasks/soil_temperature/stages.h"
#include "engine/tasks/task.h"

namespace furrow {

absl::Status FitSoilTemperature(const Fitting& fitting);
absl::Status AdaptSoilTemperature(const Fitting& fitting);

void TrySoilTemperature(const SoilStages& stages, const std::vector<Site>& sites, Trials& trials);

}  // namespace furrow
