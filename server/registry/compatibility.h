#pragma once

#include <string>

#include "engine/model/model.h"

namespace furrow {

// The error that `candidate` gives for a row that `serving` answers, as when it needs one more
// input; empty if none is found. The rows tried are the serving model's examples, whole and with
// each optional input left out in turn.
std::string NewError(const Model& candidate, const Model& serving);

}  // namespace furrow
