#pragma once

#include "engine/data/files/read.h"
#include "engine/tasks/task.h"

namespace furrow {

// Reads files as a task's training table, for a dataset or for training at once. It fills in the
// vocabulary of `options`.
absl::StatusOr<FileTable> ReadTrainingFiles(const Task& task, std::span<const NamedBytes> files,
                                            ReadOptions options);

}  // namespace furrow
