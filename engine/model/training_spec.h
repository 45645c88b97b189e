#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "engine/learn/learner.h"

namespace furrow {

// Leaves out the rows whose value in `column` lies outside the range. An absent value passes.
struct KeepRange {
  std::string column;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

// What to train, and how to hold rows out.
struct TrainingSpec {
  std::string task;
  std::string feature_set;           // empty for the one that suits the table
  std::vector<std::string> targets;  // empty for all of the task's that the table has
  std::vector<std::string> ignore;
  std::vector<KeepRange> keep;
  LearnerChoice learner = {"auto"};
  uint64_t seed = 1;
  bool from_scratch = false;  // true not to start from the task's built-in
  // Names the model to start from in its place, as NAME[@WHICH]. The plan is given its file.
  std::string start_from;
  bool keep_outliers = false;
  bool direct = false;  // true for the task's plain regression

  // At most one of these names a column, which is then never an input.
  std::string group;  // rows that share a value are held out together
  std::string time;   // the latest fifth is held out
  std::string folds;  // each value is a fold; rows with none are never held out

  std::string description;
  std::vector<std::string> limits;
  std::vector<std::string> credits;
  std::string license;

  std::string SplitColumn() const { return group + time + folds; }
  bool StartsFromBuiltin() const {
    return start_from.empty() || start_from.substr(0, start_from.find('@')) == task;
  }
};

}  // namespace furrow
