#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/data/estimate.h"
#include "engine/learn/options.h"
#include "engine/learn/training_set.h"

namespace furrow {

namespace artifact {
class Stage;
}

struct FitControl {
  using Listener = std::function<bool(double fraction, double loss)>;

  uint64_t seed = 1;
  // Told the fraction done now and then, with the latest loss on the training rows: their mean
  // squared error over the targets' variance, or absent before there is one. Returning false
  // cancels the fit.
  Listener progress;

  // CANCELLED if the fit should stop.
  absl::Status Report(double fraction, double loss = kAbsent) const;

  // The control of one step of a fit, which takes it from the fraction `from` to `to`.
  FitControl Step(double from, double to) const;
};

// A method of fitting, with its options checked. It holds no state between fits, so one learner
// can serve several threads. The same rows and seed give the same stage.
class Learner {
 public:
  virtual ~Learner() = default;

  // Writes the features, outputs and predictors of `stage`; its name is the caller's.
  absl::Status Fit(const TrainingSet& set, const FitControl& control, artifact::Stage* stage) const;

  // About how many multiplications a fit of this size takes. Budgets count these and not seconds,
  // so that a model does not depend on the machine.
  virtual double Work(double rows, double features, double outputs) const = 0;

 private:
  // `set` has passed the checks of Fit: every output has a measured value, and nothing is infinite.
  virtual absl::Status AddPredictors(const TrainingSet& set, const FitControl& control,
                                     artifact::Stage* stage) const = 0;
};

struct LearnerChoice {
  std::string name;
  Options options;

  // Such as "network epochs=20 layers=48".
  std::string ToString() const;
};

absl::StatusOr<std::unique_ptr<Learner>> MakeLearner(const LearnerChoice& choice);

}  // namespace furrow
