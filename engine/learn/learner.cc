#include "engine/learn/learner.h"

#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/kernel/gp_learner.h"
#include "engine/learn/kernel/svr_learner.h"
#include "engine/learn/learner_names.h"
#include "engine/learn/linear_learner.h"
#include "engine/learn/network/network_learner.h"
#include "engine/learn/prepare/input_noise.h"
#include "engine/learn/prepare/outlier_fill.h"
#include "engine/learn/prepare/search_space.h"
#include "engine/learn/prepare/selection.h"
#include "engine/learn/prepare/tuning.h"
#include "engine/learn/sequence/sequence_learner.h"
#include "engine/learn/stage.h"
#include "engine/learn/trees/tree_learners.h"
#include "engine/learn/trees/xgboost_learner.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

struct LearnerEntry {
  std::string_view name;
  std::unique_ptr<Learner> (*make)(OptionReader&);
};

constexpr LearnerEntry kLearners[] = {
    {"linear", MakeLinearLearner},
    {"network", MakeNetworkLearner},
    {"gp", MakeGpLearner},
    {"svr", MakeSvrLearner},
    {"tree", MakeTreeLearner},
    {"forest", MakeForestLearner},
    {"boosting", MakeBoostingLearner},
    {"xgboost", MakeXgboostLearner},
    {"rtcnet", MakeRtcnetLearner},
    {"cnn-lstm", MakeCnnLstmLearner},
    {"transformer-cnn", MakeTransformerCnnLearner},
};

absl::Status CheckSet(const TrainingSet& set) {
  if (set.features.empty() || set.outputs.empty()) {
    return absl::InvalidArgumentError("a fit needs at least one input and one target");
  }
  const auto infinite = [](double value) { return std::isinf(value); };
  if (std::ranges::any_of(set.x, infinite) || std::ranges::any_of(set.y, infinite)) {
    return absl::InvalidArgumentError("the training rows hold an infinite value");
  }
  if (!set.HasEveryOutput()) {
    return absl::InvalidArgumentError(
        Format("too few rows have values of %s", Listed(set.outputs)));
  }
  return absl::OkStatus();
}

// The wrappers, from the outside in: outliers, tune, select, noise. The fill needs the rows in
// their order, which the folds of a search lose; selection and noise are repeated within those.
bool IsOutsideSearch(std::string_view key) {
  return key == "outliers" || key == "tune" || key == "tune_folds";
}

absl::StatusOr<std::unique_ptr<Learner>> MakeUntuned(const LearnerEntry& entry,
                                                     const Options& options) {
  OptionReader reader(entry.name, options);
  for (const auto& [key, value] : options) {
    if (IsRange(value) && !IsOutsideSearch(key)) {
      reader.Refuse(key, "one value, as a range needs tune, such as tune=30");
    }
  }
  std::unique_ptr<Learner> learner = WithInputNoise(entry.make(reader), reader);
  learner = WithSelection(std::move(learner), reader);
  learner = WithOutlierFill(std::move(learner), reader);
  Tuning::Read(reader);  // so that the reader knows its options
  RETURN_IF_ERROR(reader.Finish());
  return learner;
}

absl::StatusOr<std::unique_ptr<Learner>> MakeTuned(const LearnerChoice& choice) {
  LearnerChoice searched{choice.name};
  Options outside;
  for (const auto& [key, value] : choice.options) {
    (IsOutsideSearch(key) ? outside : searched.options)[key] = value;
  }
  OptionReader reader(choice.name, outside);
  ASSIGN_OR_RETURN(std::unique_ptr<Learner> learner,
                   MakeTunedLearner(searched, Tuning::Read(reader)));
  learner = WithOutlierFill(std::move(learner), reader);
  RETURN_IF_ERROR(reader.Finish());
  return learner;
}

}  // namespace

absl::Status FitControl::Report(double fraction, double loss) const {
  if (progress && !progress(fraction, loss)) return absl::CancelledError("the fit was canceled");
  return absl::OkStatus();
}

FitControl FitControl::Step(double from, double to) const {
  return {seed, [whole = *this, from, to](double fraction, double loss) {
            return whole.Report(std::lerp(from, to, fraction), loss).ok();
          }};
}

absl::Status Learner::Fit(const TrainingSet& set, const FitControl& control,
                          artifact::Stage* stage) const {
  RETURN_IF_ERROR(CheckSet(set));
  RETURN_IF_ERROR(control.Report(0));
  stage->mutable_features()->Assign(set.features.begin(), set.features.end());
  stage->mutable_outputs()->Assign(set.outputs.begin(), set.outputs.end());
  RETURN_IF_ERROR(AddPredictors(set, control, stage));
  if (const auto loaded = Stage::Load(*stage); !loaded.ok()) {
    return absl::InvalidArgumentError(
        Format("the fit of %s diverged: %s", Listed(set.outputs), loaded.status().message()));
  }
  return absl::OkStatus();
}

std::string LearnerChoice::ToString() const {
  std::string text = name;
  for (const auto& [key, value] : options) text += Format(" %s=%s", key, value);
  return text;
}

std::vector<std::string_view> LearnerNames() {
  std::vector<std::string_view> names;
  for (const LearnerEntry& entry : kLearners) names.push_back(entry.name);
  return names;
}

absl::StatusOr<std::unique_ptr<Learner>> MakeLearner(const LearnerChoice& choice) {
  for (const LearnerEntry& entry : kLearners) {
    if (entry.name != choice.name) continue;
    return choice.options.contains("tune") ? MakeTuned(choice) : MakeUntuned(entry, choice.options);
  }
  return absl::InvalidArgumentError(Format("there is no learner %s; expected auto, %s",
                                           Quoted(choice.name), Listed(LearnerNames())));
}

}  // namespace furrow
