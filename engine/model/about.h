#pragma once

#include "engine/model/training_spec.h"

namespace furrow {

namespace artifact {
class About;
class Parameters;
}  // namespace artifact

// What a model says of itself. An adapted one holds its base's stages, so it carries the credits,
// license and limits in `base`, which is otherwise null.
artifact::About MakeAbout(const TrainingSpec& spec, const artifact::Parameters& parameters,
                          const artifact::About* base);

// Whether its file holds the inputs of training rows, as a kernel learner's does.
bool HoldsTrainingRows(const artifact::About& about);

}  // namespace furrow
