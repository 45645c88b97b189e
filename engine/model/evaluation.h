#pragma once

#include <span>

#include "engine/tasks/trials.h"

namespace furrow {

namespace artifact {
class Artifact;
}

// Adds an interval width for every condition, from the errors of all the given folds.
void AddCalibrations(std::span<const Trials* const> folds, artifact::Artifact* stored);

// Adds a score for every headline condition. Each fold's coverage is measured with the widths that
// the other folds give, so it is held out too; with one fold there is none.
void AddScores(std::span<const Trials* const> folds, artifact::Artifact* stored);

}  // namespace furrow
