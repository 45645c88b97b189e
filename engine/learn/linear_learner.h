#pragma once

#include <memory>

#include "engine/learn/learner.h"

namespace furrow {

// Ridge regression: minimizes Σ (y - b - w·z)² + lambda × Σ w² on standardized features z.
// With `nonnegative` no weight may be below zero; with `intercept=false`, b is zero.
std::unique_ptr<Learner> MakeLinearLearner(OptionReader& options);

}  // namespace furrow
