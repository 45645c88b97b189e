#pragma once

#include "clients/cli/commands.h"
#include "engine/model/training.h"

namespace furrow {

// Reads the spec and the files that the flags name, and plans the training.
absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags);

}  // namespace furrow
