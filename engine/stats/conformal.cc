#include "engine/stats/conformal.h"

#include <algorithm>
#include <cmath>

namespace furrow {

std::optional<double> ConformalHalfWidth(std::vector<double> absolute_errors, double level) {
  // The 1e-9 keeps a product that should be whole from rounding up to the next rank.
  const auto rank = static_cast<size_t>(std::ceil((absolute_errors.size() + 1) * level - 1e-9));
  if (rank == 0 || rank > absolute_errors.size()) return std::nullopt;
  const auto nth = absolute_errors.begin() + static_cast<ptrdiff_t>(rank - 1);
  std::ranges::nth_element(absolute_errors, nth);
  return *nth;
}

std::optional<double> GroupedHalfWidth(const std::vector<std::span<const double>>& groups) {
  std::vector<double> errors;
  for (const auto group : groups) errors.insert(errors.end(), group.begin(), group.end());
  const std::optional<double> pooled = ConformalHalfWidth(errors);
  if (!pooled || groups.size() < 2 || groups.size() == errors.size()) return pooled;

  const auto covered = [&](std::span<const double> some) -> double {
    return std::ranges::count_if(some, [&](double error) { return error <= *pooled; });
  };
  const double count = errors.size();
  const double share = covered(errors) / count;
  double squares = 0;
  for (const auto group : groups) squares += std::pow(covered(group) - share * group.size(), 2);
  const double variance = squares / (count * count) * groups.size() / (groups.size() - 1);
  const double independent = share * (1 - share) / variance;
  if (!(independent < count)) return pooled;
  // The rank for `independent` errors, as a level for all of them; at most the largest error.
  const double level = kIntervalLevel * (independent + 1) / independent;
  return ConformalHalfWidth(std::move(errors), std::min(level, 1.0) * count / (count + 1));
}

}  // namespace furrow
