#pragma once

#include <string>

#include "absl/status/status.h"
#include "engine/model/training_rows.h"

namespace furrow {

// Which of a training table's columns a model may read.

// Whether the text is there, and is no number.
bool IsWord(const std::string& text);

// Moves to `rows.aside` the ignored columns, those that split or label the rows, and those that the
// task cannot read, with notes. Fails on text that would make poor categories in silence.
absl::Status SetColumnsAside(const Task& task, const TrainingSpec& spec, TrainingRows& rows);

}  // namespace furrow
