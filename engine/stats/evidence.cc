#include "engine/stats/evidence.h"

#include <algorithm>
#include <cmath>

namespace furrow {

Evidence EvidenceOf(double outcome) {
  Evidence evidence;
  std::ranges::transform(kEvidenceStakes, evidence.begin(), [&](double stake) {
    return std::log1p(stake * std::clamp(outcome, -1.0, 1.0));
  });
  return evidence;
}

double AnytimePValue(std::span<const double> evidence) {
  double wealth = 0;
  for (const double log_wealth : evidence) wealth += std::exp(log_wealth);
  return 1 / std::max(1.0, wealth / kEvidenceStakes.size());
}

}  // namespace furrow
