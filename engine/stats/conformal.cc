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

}  // namespace furrow
