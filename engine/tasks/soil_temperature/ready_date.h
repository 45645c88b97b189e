#pragma once

#include <span>

#include "engine/tasks/results.h"
#include "engine/tasks/soil_temperature/site.h"

namespace furrow {

// Answers when the soil at 10 cm is warm enough to plant. The row must have a threshold, and
// `estimates` holds one entry for each of the site's days.
void AnswerReadyDate(const Row& row, const Site& site, std::span<const ByDepth<Estimate>> estimates,
                     Answer& answer);

}  // namespace furrow
