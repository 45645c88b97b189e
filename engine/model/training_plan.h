#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/model/predictions.h"
#include "engine/model/recipe.h"
#include "engine/model/split.h"
#include "engine/model/starting_model.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {

struct CurvePoint {
  double fraction;
  double loss;
};

struct FitResult {
  artifact::Parameters parameters;
  Findings findings;
  double seconds = 0;  // of processor time
  std::vector<CurvePoint> curve;
  // On the rows that the fit was not given; none for the final fit.
  Trials trials;
  LinePredictions predictions;
};

// Training is plan, independent fits, assemble. There is a fit for each fold of each split, which
// leaves that fold out, and a last one that sees every row and becomes the model. Fits may run in
// any order and on any threads. Copies of a plan share its rows.
class TrainingPlan {
 public:
  // Checks the spec and the rows, and splits them. `table` is flat: a line for each row, or for
  // each day of a series. `builtin_file` is the task's built-in model, to start from and to compare
  // with; it is empty for `table`. `start` is for a spec whose `start_from` is another model.
  static absl::StatusOr<TrainingPlan> Make(TrainingSpec spec, Table table,
                                           std::string_view builtin_file, StartingModel start = {});

  // The same rows and folds, for another learner.
  absl::StatusOr<TrainingPlan> WithLearner(LearnerChoice choice) const;

  // The same rows and learner, for other folds and another seed.
  TrainingPlan WithSplit(Split split, uint64_t seed) const;

  size_t fit_count() const { return folds_.size() + 1; }
  const Task& task() const { return *recipe_.task; }
  const TrainingSpec& spec() const { return recipe_.spec; }
  const TrainingRows& rows() const { return *rows_; }
  const std::vector<Split>& splits() const { return splits_; }
  const Split& split() const { return splits_.front(); }
  bool fits_anything() const { return recipe_.learner != nullptr; }

  // How many fits may run at once, as each holds a copy of the rows.
  size_t MostFitsAtOnce() const;

  // Null if there is none, or if it was itself fitted to these rows.
  const Model* rival_builtin() const;

  // Whether the model to start from is known to have been trained on the line.
  bool StartHasSeen(size_t line) const { return !seen_by_start_.empty() && seen_by_start_[line]; }

  // Learn, and then Test.
  absl::StatusOr<FitResult> Fit(size_t index, const FitControl::Listener& progress = nullptr) const;

  absl::StatusOr<FitResult> Learn(size_t index, const FitControl::Listener& progress) const;

  // Adds the trials and predictions on the fit's fold; the last fit has none.
  absl::Status Test(size_t index, const FitControl& control, FitResult& fit) const;

  // A fit as a model, whose intervals mean nothing.
  absl::StatusOr<std::shared_ptr<const Model>> Wire(const FitResult& fit) const;

  // The artifact of `fit`, calibrated and scored by `trials`. For the model itself these are the
  // last fit and every fold's trials.
  absl::StatusOr<artifact::Artifact> Assemble(const FitResult& fit,
                                              std::span<const Trials* const> trials) const;

 private:
  struct Fold {
    size_t split;
    int number;
  };

  TrainingPlan() = default;

  void SetSplits(std::vector<Split> splits);
  absl::Status LoadBase(std::string_view builtin_file, StartingModel start);
  void DescribeStart(artifact::Evaluation& evaluation) const;

  // Null unless the model adapts another.
  const Fitted* base() const { return recipe_.adapts() ? &base_->fitted() : nullptr; }

  // A series keeps all its weather, and loses only the measured values of the unwanted lines.
  absl::StatusOr<Gathered> Gather(const WantsLine& wanted) const;

  WantsLine HeldOutBy(size_t index) const;
  // The gross outliers among the wanted lines, judged by those alone. Their rows are lines.
  absl::StatusOr<Outliers> FindOutliers(const WantsLine& wanted) const;
  absl::Status MarkOutliers(TrainingRows& rows) const;
  absl::StatusOr<WantsLine> LearnedBy(size_t index) const;
  artifact::Artifact Uncalibrated(const artifact::Parameters& parameters) const;
  absl::Status CheckTested(const artifact::Artifact& stored) const;

  Recipe recipe_;
  std::shared_ptr<const TrainingRows> rows_;
  std::vector<Split> splits_;
  std::vector<Fold> folds_;
  std::shared_ptr<const Model> builtin_;
  std::shared_ptr<const Model> base_;  // the built-in, unless the spec names another
  std::vector<bool> seen_by_start_;
  std::shared_ptr<const artifact::Base> stored_base_;
};

}  // namespace furrow
