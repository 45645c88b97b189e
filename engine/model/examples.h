#pragma once

#include "absl/status/status.h"
#include "engine/model/model.h"

namespace furrow {

namespace artifact {
class Examples;
}

// Stores made-up inputs with the model's answers to them.
absl::Status RecordExamples(const Model& model, artifact::Examples* examples);

// DATA_LOSS unless the model gives its stored answers again. This catches what a checksum cannot:
// feature code that has drifted from the code that the model was trained with.
absl::Status ReplayExamples(const Model& model, const artifact::Examples& examples);

}  // namespace furrow
