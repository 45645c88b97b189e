#pragma once

#include <span>

#include "engine/tasks/results.h"
#include "engine/tasks/soil_temperature/site.h"

namespace furrow {

inline constexpr int kDefaultThresholdDays = 5;
// Long enough that a thaw in late winter does not count.
inline constexpr int kDefaultHoldDays = 21;

// The last 1 February up to `date`, or 1 August in the south: the soil is then at its coldest.
Date LastMidwinter(double latitude, Date date);

// The soil at 10 cm on a day that has passed: its reading, unless it has none or an unusual one.
Estimate SeedbedOn(const Day& day, const ByDepth<Estimate>& estimates);

// Answers when the soil at 10 cm is warm enough to plant. The row must have a threshold, and
// `estimates` holds one entry for each of the site's days.
void AnswerReadyDate(const Row& row, const Site& site, std::span<const ByDepth<Estimate>> estimates,
                     Answer& answer);

}  // namespace furrow
