#pragma once

#include <optional>
#include <vector>

namespace furrow {

// The share of true values that an interval is meant to hold.
inline constexpr double kIntervalLevel = 0.9;

// Split conformal prediction: the ceil((m + 1) × level)-th smallest of m absolute held-out errors.
// Nullopt if that rank exceeds m; 90% needs at least 9 errors.
std::optional<double> ConformalHalfWidth(std::vector<double> absolute_errors,
                                         double level = kIntervalLevel);

}  // namespace furrow
