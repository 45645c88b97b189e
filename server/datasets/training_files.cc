#include "server/datasets/training_files.h"

#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "server/datasets/row_keys.h"
#include "server/datasets/sample.h"

namespace furrow {

absl::StatusOr<FileTable> ReadTrainingFiles(const Task& task, std::span<const NamedBytes> files,
                                            ReadOptions options, ReadingAccount* account) {
  // Jobs "007" and "7" are two jobs.
  using quantity::kJobId;
  const std::vector<const Quantity*> fields = task.TrainingFields();
  std::vector<const Quantity*> vocabulary = Schema{fields, task.inputs.days}.All();
  if (task.row_kind == RowKind::kFieldJob) vocabulary.push_back(&kJobId);
  const Quantity time{options.time_column, Kind::kNumber};
  if (!time.name.empty()) vocabulary.push_back(&time);
  options.vocabulary = vocabulary;
  options.series = task.inputs.series();
  options.minor = task.unread_inputs;
  return ReadTables(files, options, account);
}

absl::StatusOr<ReadOptions> ForAppendingTo(const DatasetRecord& dataset, ReadOptions options) {
  options.whole_days_only = true;
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  if (task->row_kind == RowKind::kFieldJob) options.time_column = kStartTimeColumn;
  // A column that is never read may be mixed.
  if (task->other_columns == OtherColumns::kUnused) options.mixed_columns.reset();
  // A column keeps the type that the dataset gave it, so a stray word is refused with its line.
  ASSIGN_OR_RETURN(const Table sample, SampleOf(dataset));
  for (const Column& column : sample.columns()) {
    if (!column.Has(0)) continue;
    const bool numbers = std::holds_alternative<std::vector<double>>(column.cells);
    (numbers ? options.number_columns : options.text_columns).push_back(column.name);
  }
  return options;
}

}  // namespace furrow
