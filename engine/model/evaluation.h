#pragma once

#include <span>

#include "engine/tasks/fitted.h"
#include "engine/tasks/trials.h"

namespace furrow {

namespace artifact {
class Artifact;
}

// Adds an interval width for every condition, from the errors of all the given folds. Where they
// are too few, an adapted model falls back on the widths of its `base`, which is otherwise null.
void AddCalibrations(std::span<const Trials* const> folds, const Fitted* base,
                     artifact::Artifact* stored);

// Adds a score for every headline condition. Each fold's coverage is measured with the widths that
// the other folds give, so it is held out too; a lone fold is cut in two for this.
void AddScores(std::span<const Trials* const> folds, const Fitted* base,
               artifact::Artifact* stored);

}  // namespace furrow
