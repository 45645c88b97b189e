#pragma once

#include "engine/model/model.h"

namespace furrow {

// Chooses each row's speed, throttle, ballast and tire pressures, by a search over the model's own
// estimator. docs/methods/planning.md has the rules.
void PlanPasses(const Model& model, const Rows& rows, Results& results);

}  // namespace furrow
