#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/learn/predictor.h"

namespace furrow {

namespace artifact {
class Stage;
}

// A named sum or mean of predictors, ready to serve. Immutable and safe to share between threads.
class Stage {
 public:
  static absl::StatusOr<Stage> Load(const artifact::Stage& stored);

  const std::string& name() const { return name_; }
  const std::vector<std::string>& features() const { return features_; }
  const std::vector<std::string>& outputs() const { return outputs_; }

  // The spans must be as long as features() and outputs().
  void Predict(std::span<const double> features, std::span<double> outputs) const;

  // For a stage with one output.
  double Predict(std::span<const double> features) const;

 private:
  std::string name_;
  std::vector<std::string> features_;
  std::vector<std::string> outputs_;
  std::vector<std::unique_ptr<Predictor>> predictors_;
  double weight_ = 1;
};

}  // namespace furrow
