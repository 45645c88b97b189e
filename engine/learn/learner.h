#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/learn/options.h"
#include "engine/learn/training_set.h"

namespace furrow {

namespace artifact {
class Stage;
}

struct FitControl {
  uint64_t seed = 1;
  // Told the fraction done now and then. Returning false cancels the fit.
  std::function<bool(double fraction)> progress;

  // CANCELLED if the fit should stop.
  absl::Status Report(double fraction) const;
};

// A method of fitting, with its options checked. It holds no state between fits, so one learner
// can serve several threads. The same rows and seed give the same stage.
class Learner {
 public:
  virtual ~Learner() = default;

  // Writes the features, outputs and predictors of `stage`; its name is the caller's.
  absl::Status Fit(const TrainingSet& set, const FitControl& control, artifact::Stage* stage) const;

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
