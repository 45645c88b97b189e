#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/model/training_spec.h"
#include "engine/tasks/task.h"

namespace furrow {

// A training table after its checks.
struct TrainingRows {
  Table table;
  std::vector<std::string> targets;
  std::vector<std::string> notes;  // what was left out, and why
};

// Settles the targets, and leaves out ignored columns and rows that cannot be used. A few bad
// values are dropped and noted. Many in one column are an error, since they point to a wrong unit,
// which would spoil the values that happen to be in range too.
absl::StatusOr<TrainingRows> CheckTrainingRows(const Task& task, const TrainingSpec& spec,
                                               Table table);

// The error for a column that the table lacks, naming the nearest. `role` is such as "the target".
absl::Status NoSuchColumn(const Table& table, std::string_view role, std::string_view name);

}  // namespace furrow
