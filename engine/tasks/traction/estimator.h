#pragma once

#include <memory>

#include "engine/tasks/task.h"

namespace furrow {

// The equations with a model's corrections. `shrunk` is true for `traction/2`.
absl::StatusOr<std::unique_ptr<Estimator>> WireTraction(const Fitted& fitted, bool shrunk);

}  // namespace furrow
