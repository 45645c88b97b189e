#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/rows.h"
#include "engine/learn/learner.h"
#include "engine/tasks/fitted.h"
#include "engine/tasks/results.h"
#include "engine/tasks/trials.h"

namespace furrow {

namespace artifact {
class Parameters;
}

// A task's equations wired to one model's stages. Immutable and safe to share between threads.
// It refers to the Fitted that it was wired from, which must outlive it.
class Estimator {
 public:
  virtual ~Estimator() = default;

  // Answers each row that has not failed. Every cell has passed its quantity's check.
  virtual void Predict(const Rows& rows, Results& results) const = 0;

  // Predicts held-out training rows under each condition that has an interval of its own, hiding
  // their measured values from the model.
  virtual void Try(const Rows& rows, Trials& trials) const = 0;

  // A flat table of made-up rows, for an artifact to store and replay.
  virtual Table Examples() const = 0;
};

// What a task's fit is given, and where it writes.
struct Fitting {
  const Rows& rows;
  std::span<const std::string> targets;
  const Learner* learner;  // null for the learner "none"
  FitControl control;
  artifact::Parameters* parameters;

  // Whether this is among the targets, and there is a learner to fit it.
  bool Learns(const Quantity& target) const;

  // The same fitting, with its progress reported as part `index` of `count` equal ones.
  Fitting Part(size_t index, size_t count) const;

  void AddInput(const ColumnRange& range) const;
  void AddTarget(const ColumnRange& range) const;
  void AddDerived(const ColumnRange& range) const;

  // Adds the training range of a field or day column, if any row has it.
  void AddInput(const Quantity& quantity) const;

  // Fits a stage with the chosen learner, and returns it ready to predict.
  absl::StatusOr<Stage> AddStage(std::string_view name, const TrainingSet& set) const;

  // The same with a quick learner of the task's own, which does not count as progress.
  absl::StatusOr<Stage> AddStage(std::string_view name, const TrainingSet& set,
                                 const LearnerChoice& choice) const;
};

// One feature set of one task. A released feature set never changes what it computes from a row,
// since stored models depend on it; it is succeeded by one with a higher number.
struct Task {
  std::string_view name;
  std::string_view feature_set;
  Schema inputs;
  // Inputs that the task accepts but this feature set does not read.
  Quantities unread_inputs;
  Schema results;
  // What training may learn. These are read from training rows even where they are no input.
  // Empty if the user names the targets.
  Quantities targets;
  // Rows that share this are held out together, unless the user chooses a split.
  const Quantity* group = nullptr;
  // Whether the equations answer with nothing fitted, so that the learner may be "none".
  bool has_equations = false;

  // What the learner "auto" stands for, given the number of training rows.
  LearnerChoice (*default_learner)(size_t rows);
  // Whether a training row, whose cells are valid one by one, makes sense as a whole.
  absl::Status (*check_row)(const Row& row);
  absl::Status (*fit)(const Fitting& fitting);
  absl::StatusOr<std::unique_ptr<Estimator>> (*wire)(const Fitted& fitted);

  // The inputs and the targets together: the quantities of a training table.
  std::vector<const Quantity*> TrainingFields() const;
};

// The newest feature set of a task, or the one named.
absl::StatusOr<const Task*> FindTask(std::string_view name, std::string_view feature_set = "");

}  // namespace furrow
