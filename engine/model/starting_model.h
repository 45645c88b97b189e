#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "engine/model/model.h"
#include "engine/model/recipe.h"

namespace furrow {

// The model that a spec's `start_from` names. It takes the built-in's place as the base that the
// new model corrects and embeds.
struct StartingModel {
  std::string_view file;
  std::string_view held_out;  // its Trained::held_out; empty if unknown
};

// INVALID_ARGUMENT, with the reason, unless the recipe can correct that model.
absl::Status CheckStart(const Recipe& recipe, const Model& start);

// Leaves of a model that has passed CheckStart what a new one may embed.
void ReduceToBase(const artifact::Artifact& builtin, artifact::Artifact& start);

}  // namespace furrow
