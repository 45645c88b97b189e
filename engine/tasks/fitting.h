#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/rows.h"
#include "engine/learn/learner.h"
#include "engine/tasks/fitted.h"

namespace furrow {

namespace artifact {
class Parameters;
}

// What a fit has to tell of its rows. The final fit's go into the model's report.
struct Findings {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

// What a task's fit is given, and where it writes.
struct Fitting {
  const Rows& rows;
  // For each row, unless they are sites: those that share a number are alike, and must not be used
  // to test one another.
  std::span<const uint32_t> groups;
  std::span<const std::string> targets;
  const Learner* learner;  // null for the learner "none"
  // The built-in to start from, ready to predict and as it is stored; both null for none.
  const Fitted* base;
  const artifact::Parameters* stored_base;
  FitControl control;
  artifact::Parameters* parameters;
  Findings* findings;

  // Whether this is among the targets, and there is a learner to fit it.
  bool Learns(const Quantity& target) const;

  // The same fitting, with its progress reported as part `index` of `count` equal ones.
  Fitting Part(size_t index, size_t count) const;

  // Null if the rows have no such field, day column or extra column.
  const Column* Find(std::string_view name) const;

  void AddInput(const ColumnRange& range) const;
  void AddTarget(const ColumnRange& range) const;
  void AddDerived(const ColumnRange& range) const;
  void AddLookup(std::string_view name, const std::map<std::string, double>& values) const;

  // Adds the training range of a field or day column, if any row has it.
  void AddInput(const Quantity& quantity) const;

  // The same, joined with the base's range.
  void AddInputWithBase(const Quantity& quantity) const;

  // Fits a stage with the chosen learner, and returns it ready to predict.
  absl::StatusOr<Stage> AddStage(std::string_view name, const TrainingSet& set) const;

  // The same with a quick learner of the task's own, which does not count as progress.
  absl::StatusOr<Stage> AddStage(std::string_view name, const TrainingSet& set,
                                 const LearnerChoice& choice) const;

  // Adds a stage that needs no fit.
  absl::StatusOr<Stage> AddStage(std::string_view name, artifact::Stage stage) const;

  // Fits a stage of one output, and moves from `prior` toward it as far as the rows justify.
  // `noise` is a guess at one row's standard deviation, for when there are too few to tell.
  absl::StatusOr<Stage> AddShrunkStage(std::string_view name, const TrainingSet& set,
                                       const artifact::Stage& prior, double noise) const;
};

}  // namespace furrow
