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
  std::string method;     // in words, for the model's report
  std::string condition;  // what the held-out rows are, such as "unseen machine_id"
  // Lines that share a number are alike: of one group, setting, place or stretch of time.
  std::vector<uint32_t> group_of_line;
  bool by_group = false;  // whether those are the values of a group column

  bool HoldsOut(size_t line) const { return fold_of_line[line] != kNeverHeldOut; }
};

// Where the spec names no column to split by and the task has no group of its own, names one that
// the table has: a machine, a site, or in a `table` the time.
void ChooseSplitColumn(const Task& task, const Table& table, TrainingSpec& spec);

// By the spec's column if it names one. Otherwise by the task's group (machine, site) where there
// are at least three, by time for a series, and at random for the rest, keeping alike rows
// together. A task that corrects each group gets a second split, within the groups.
absl::StatusOr<std::vector<Split>> SplitRows(const Task& task, const TrainingSpec& spec,
                                             const TrainingRows& rows);

}  // namespace furrow
