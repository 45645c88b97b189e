#include "engine/study/learning_curve.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"

namespace furrow {
namespace {

// These improve one model step by step. `auto` also fits its rivals, `gp` searches on samples of
// the rows, and the others are solved in one step.
constexpr std::string_view kStepwiseLearners[] = {
    "network", "forest", "boosting", "xgboost", "rtcnet", "cnn-lstm", "transformer-cnn"};

bool RepeatsTheFit(std::string_view option) {
  return option.starts_with("tune=") || (option.starts_with("members=") && option != "members=1");
}

// `learner` is as LearnerChoice::ToString writes it.
bool RunsOnceInSteps(const std::string& learner) {
  const std::vector<std::string> words = absl::StrSplit(learner, ' ');
  return std::ranges::count(kStepwiseLearners, words.front()) > 0 &&
         std::ranges::none_of(words, RepeatsTheFit);
}

}  // namespace

void KeepOnlyTrueCurve(const Task& task, v1::Report* report) {
  // The other approaches fit rates, factors or departures from an estimate, and not the target.
  const bool is_true = task.approach == Approach::kDirect && report->targets_size() == 1 &&
                       !report->candidates().empty() &&
                       RunsOnceInSteps(report->candidates(0).learner());
  if (!is_true) report->clear_learning_curve();
}

}  // namespace furrow
