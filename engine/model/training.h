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

struct TrainingProgress {
  std::string stage;      // such as "fold 2 of 5" or "final fit"
  double fraction = 0;    // of the whole training; it never falls
  double loss = kAbsent;  // the learner's latest, on its training rows
};

// Called often, from any of the training's threads but never from two at once. Returning false
// cancels the work.
using Progress = std::function<bool(const TrainingProgress&)>;

// The version that a new one would replace.
struct Serving {
  std::string_view file;
  std::string_view held_out;  // its Trained::held_out; empty if unknown
};

struct Trained {
  // The same bytes for the same rows, spec and seed, whatever the threads and whatever serves.
  std::string file;
  std::string held_out;  // a serialized artifact::HeldOut, to keep beside the file
  std::vector<artifact::Comparison> against_serving;
};

// Refuses what can be refused without rows. `columns` has the table's column names and types.
absl::Status CheckSpec(const TrainingSpec& spec, const Table& columns);

struct FitResult {
  artifact::Parameters parameters;
  Trials trials;  // on the rows that the fit was not given; none for the final fit
};

// Training is plan, independent fits, assemble. Fit k leaves fold k out, and the last fit, which
// becomes the model, sees every row. Fits may run in any order and on any threads.
class TrainingPlan {
 public:
  // Checks the spec and the rows, and splits them. `table` is flat: a line for each row, or for
  // each day of a series. `builtin_file` is the task's built-in model, to start from and to compare
  // with; it is empty for `table`.
  static absl::StatusOr<TrainingPlan> Make(TrainingSpec spec, Table table,
                                           std::string_view builtin_file);

  size_t fit_count() const { return split_.folds + 1; }
  const TrainingRows& rows() const { return rows_; }
  const Split& split() const { return split_; }

  absl::StatusOr<FitResult> Fit(size_t index,
                                const std::function<bool(double)>& progress = nullptr) const;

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

// Runs a whole plan on up to `threads` threads.
absl::StatusOr<Trained> Train(const TrainingPlan& plan, size_t threads,
                              const Progress& progress = nullptr, const Serving* serving = nullptr);

// The fits alone, in order.
absl::StatusOr<std::vector<FitResult>> RunFits(const TrainingPlan& plan, size_t threads,
                                               const Progress& progress = nullptr);

}  // namespace furrow
