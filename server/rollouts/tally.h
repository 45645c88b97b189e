#pragma once

#include <span>
#include <string>

#include "furrow/v1/rollout.pb.h"
#include "server/rollouts/comparison.h"

// A rollout's sums, and the rule that calls its candidate clearly worse. Nothing here touches the
// store or a clock.
namespace furrow {

// Of one compared call with so many rows.
Tally TallyOfCall(size_t rows, size_t serving_refused, size_t candidate_refused);

// Of one job or site-day, over the targets that both versions estimated.
Tally TallyOfTruths(std::span<const Truth> serving, std::span<const Truth> candidate);

void AddTime(double seconds, Tally::Side& side);
void AddTally(const Tally& more, Tally& sum);

size_t TruthsIn(const Tally& tally);

// Empty unless the tally shows that the candidate is clearly worse.
std::string WhyWorse(const Tally& tally);

// Fills in all that the tally knows.
void DescribeTally(const Tally& tally, v1::Rollout* rollout);

}  // namespace furrow
