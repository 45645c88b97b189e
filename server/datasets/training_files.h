#pragma once

#include "engine/data/files/read.h"
#include "engine/tasks/task.h"
#include "server/store/datasets.h"

namespace furrow {

// Reads files as a task's training table, for a dataset or for training at once. It fills in the
// vocabulary of `options`.
absl::StatusOr<FileTable> ReadTrainingFiles(const Task& task, std::span<const NamedBytes> files,
                                            ReadOptions options, ReadingAccount* account = nullptr);

// Adds the stricter rules for rows that will be stored.
absl::StatusOr<ReadOptions> ForAppendingTo(const DatasetRecord& dataset, ReadOptions options);

}  // namespace furrow
