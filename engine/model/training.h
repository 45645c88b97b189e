#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/model/model.h"
#include "engine/model/split.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {

// Told the fraction done now and then. Returning false cancels the work.
using Progress = std::function<bool(double fraction)>;

struct FitResult {
  artifact::Parameters parameters;
  Trials trials;  // on the rows that the fit was not given; none for the final fit
};

// Training is plan, independent fits, assemble. Fit k leaves fold k out, and the last fit, which
// becomes the model, sees every row. Fits may run in any order and on any threads.
class TrainingPlan {
 public:
  // Checks the spec and the rows, and splits them. `table` is flat: a line for each row, or for
  // each day of a series.
  static absl::StatusOr<TrainingPlan> Make(TrainingSpec spec, Table table);

  size_t fit_count() const { return split_.folds + 1; }
  const TrainingRows& rows() const { return rows_; }
  const Split& split() const { return split_; }

  absl::StatusOr<FitResult> Fit(size_t index, const Progress& progress = nullptr) const;

  // The artifact of `parameters`, calibrated and scored by `trials`. For the model itself these are
  // the last fit's parameters and every fold's trials.
  absl::StatusOr<artifact::Artifact> Assemble(const artifact::Parameters& parameters,
                                              std::span<const Trials* const> trials) const;

 private:
  TrainingPlan() = default;

  absl::Status ChooseLearner();

  // The rows inside a fold, or those outside it. A series keeps its weather either way, since
  // every day needs the days before it, and loses only the measured values on the other side.
  absl::StatusOr<Rows> Gather(int fold, bool inside) const;

  artifact::Artifact Uncalibrated(const artifact::Parameters& parameters) const;

  const Task* task_ = nullptr;
  TrainingSpec spec_;
  std::unique_ptr<Learner> learner_;
  TrainingRows rows_;
  Split split_;
};

// Runs a whole plan on up to `threads` threads, and returns the model's file. The result does not
// depend on the number of threads.
absl::StatusOr<std::string> Train(const TrainingPlan& plan, size_t threads,
                                  const Progress& progress = nullptr);

// The fits alone, in order.
absl::StatusOr<std::vector<FitResult>> RunFits(const TrainingPlan& plan, size_t threads,
                                               const Progress& progress = nullptr);

}  // namespace furrow
