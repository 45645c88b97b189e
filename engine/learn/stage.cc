#include "engine/learn/stage.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {

absl::StatusOr<Stage> Stage::Load(const artifact::Stage& stored) {
  if (stored.predictors().empty() || !artifact::Stage::Combine_IsValid(stored.combine())) {
    return absl::DataLossError("a stage has no predictors, or combines them in an unknown way");
  }
  Stage stage;
  stage.name_ = stored.name();
  stage.features_.assign(stored.features().begin(), stored.features().end());
  stage.outputs_.assign(stored.outputs().begin(), stored.outputs().end());
  if (stored.combine() == artifact::Stage::COMBINE_MEAN) {
    stage.weight_ = 1.0 / stored.predictors_size();
  }
  const Shape shape{stage.features_.size(), stage.outputs_.size()};
  for (const artifact::Predictor& predictor : stored.predictors()) {
    const auto load = predictor.has_trees() ? LoadTrees : LoadDense;
    ASSIGN_OR_RETURN(stage.predictors_.emplace_back(), load(predictor, shape));
  }
  return stage;
}

void Stage::Predict(std::span<const double> features, std::span<double> outputs) const {
  std::ranges::fill(outputs, 0);
  for (const auto& predictor : predictors_) predictor->AddTo(features, outputs);
  for (double& output : outputs) output *= weight_;
}

double Stage::Predict(std::span<const double> features) const {
  double output = 0;
  Predict(features, {&output, 1});
  return output;
}

}  // namespace furrow
