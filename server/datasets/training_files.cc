#include "server/datasets/training_files.h"

#include "server/datasets/row_keys.h"

namespace furrow {

absl::StatusOr<FileTable> ReadTrainingFiles(const Task& task, std::span<const NamedBytes> files,
                                            ReadOptions options) {
  // Jobs "007" and "7" are two jobs.
  static constexpr Quantity kJobId{kJobIdColumn, Kind::kText};
  const std::vector<const Quantity*> fields = task.TrainingFields();
  std::vector<const Quantity*> vocabulary = Schema{fields, task.inputs.days}.All();
  if (task.name == "fuel") vocabulary.push_back(&kJobId);
  const Quantity time{options.time_column, Kind::kNumber};
  if (!time.name.empty()) vocabulary.push_back(&time);
  options.vocabulary = vocabulary;
  options.series = task.inputs.series();
  return ReadTables(files, options);
}

}  // namespace furrow
