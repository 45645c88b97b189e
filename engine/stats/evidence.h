#pragma once

#include <array>
#include <span>

namespace furrow {

// A sequential test that outcomes between -1 and 1 have a mean above 0, which may be looked at
// after every outcome (Waudby-Smith and Ramdas 2024, "Estimating means of bounded random variables
// by betting"). Several bettors each stake a fixed share of their wealth on every outcome. If the
// mean is at most 0, the chance that their mean wealth ever reaches 1 / p is at most p.
//
// Evidence is the logarithm of each bettor's wealth, so that of separate outcomes adds up.
inline constexpr std::array kEvidenceStakes = {0.03, 0.1, 0.3, 0.6, 0.9};
using Evidence = std::array<double, kEvidenceStakes.size()>;

// An outcome beyond -1 or 1 counts as that.
Evidence EvidenceOf(double outcome);

// 1 for an empty span.
double AnytimePValue(std::span<const double> evidence);

}  // namespace furrow
