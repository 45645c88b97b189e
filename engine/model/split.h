#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/model/training_rows.h"

namespace furrow {

// Which lines are held out together.
struct Split {
  static constexpr int kNeverHeldOut = -1;

  std::vector<int> fold_of_line;
  int folds = 0;
  std::string method;  // in words, for the model's report
};

// By the spec's column if it names one. Otherwise by the task's group (machine, site) where there
// are at least three, by time for a series, and at random for the rest, keeping alike rows
// together.
absl::StatusOr<Split> SplitRows(const Task& task, const TrainingSpec& spec,
                                const TrainingRows& rows);

}  // namespace furrow
