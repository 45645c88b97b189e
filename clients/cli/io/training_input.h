#pragma once

#include "clients/cli/commands/commands.h"
#include "engine/model/training.h"
#include "furrow/v1/training_spec.pb.h"

namespace furrow {

// The spec file, with the flags on top.
absl::StatusOr<v1::TrainingSpec> ReadSpec(const TrainFlags& flags);

// Reads the spec and the files that the flags name.
absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags);

// The same with the spec already read, as the standard input can be read only once. With
// no `start_file`, training starts from the built-in.
absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags, const v1::TrainingSpec& message,
                                          std::string_view start_file = "");

}  // namespace furrow
