#pragma once

#include <optional>
#include <span>
#include <vector>

namespace furrow {

// The share of true values that an interval is meant to hold.
inline constexpr double kIntervalLevel = 0.9;

// Split conformal prediction: the ceil((m + 1) × level)-th smallest of m absolute held-out errors.
// Nullopt if that rank exceeds m; 90% needs at least 9 errors.
std::optional<double> ConformalHalfWidth(std::vector<double> absolute_errors,
                                         double level = kIntervalLevel);

// The same for errors that come in groups, such as one tractor's jobs. Where the groups differ,
// their errors count as fewer independent ones (Kish's design effect), and the rank rises to match.
std::optional<double> GroupedHalfWidth(const std::vector<std::span<const double>>& groups);

}  // namespace furrow
