#include "engine/learn/auto_learner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/inner_folds.h"
#include "engine/learn/stage_algebra.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// Multiplications for one comparison: about a second. Past it there are fewer folds, and a
// candidate whose one fit takes over kMostWork is left out.
constexpr double kBudget = 3e9;
constexpr double kMostWork = 5e10;

// With fewer rows than this a comparison is a coin toss, and the safest candidate stands.
constexpr size_t kLeastRows = 6;

// Of a larger set, only this many rows or a tenth take part in the comparison.
constexpr size_t kSampleRows = 8000;

// Held-out errors are noisy and a mean is the steadier bet, so it wins unless it is this much
// worse, in squared error.
constexpr double kMeanAllowance = 1.02;

struct Entrant {
  LearnerChoice choice;
  std::unique_ptr<Learner> learner;
  std::vector<double> errors;

  double Work(const TrainingSet& set, size_t rows) const {
    return learner->Work(rows, set.features.size(), set.outputs.size());
  }
};

using Entrants = std::vector<Entrant>;

// The error is the first candidate's, if none takes the options.
absl::StatusOr<Entrants> Enter(std::vector<LearnerChoice> candidates, const Options& options) {
  Entrants entrants;
  absl::Status refusal;
  for (LearnerChoice& choice : candidates) {
    for (const auto& [key, value] : options) choice.options[key] = value;
    const auto same = [&](const Entrant& one) {
      return one.choice.ToString() == choice.ToString();
    };
    if (std::ranges::any_of(entrants, same)) continue;
    auto learner = MakeLearner(choice);
    refusal.Update(learner.status());
    if (learner.ok()) entrants.push_back({std::move(choice), *std::move(learner)});
  }
  if (entrants.empty()) return refusal;
  return entrants;
}

double TotalWork(const Entrants& entrants, const TrainingSet& set, size_t rows) {
  double work = 0;
  for (const Entrant& entrant : entrants) work += entrant.Work(set, rows);
  return work;
}

// Calls `run` for each entrant, with a share of the progress that matches its work.
template <typename Run>
absl::Status RunEach(Entrants& entrants, const TrainingSet& set, size_t rows,
                     const FitControl& control, const Run& run) {
  const double total = TotalWork(entrants, set, rows);
  double done = 0;
  for (Entrant& entrant : entrants) {
    const double from = std::exchange(done, done + entrant.Work(set, rows) / total);
    RETURN_IF_ERROR(run(entrant, control.Step(from, done)));
  }
  return absl::OkStatus();
}

// Of the entrants' mean. Infinite if it cannot be told.
double SquaredError(std::span<const Entrant> team) {
  double squares = 0;
  for (size_t i = 0; i < team.front().errors.size(); ++i) {
    double sum = 0;
    for (const Entrant& member : team) sum += member.errors[i];
    squares += std::pow(sum / team.size(), 2);
  }
  return std::isnan(squares) ? INFINITY : squares;
}

// Keeps each learner's best setting, and of those the best few whose mean does best.
void KeepBest(Entrants& entrants) {
  std::ranges::stable_sort(entrants, {},
                           [](const Entrant& one) { return SquaredError({&one, 1}); });
  Entrants best;
  for (Entrant& entrant : entrants) {
    const auto same = [&](const Entrant& one) { return one.choice.name == entrant.choice.name; };
    if (std::ranges::none_of(best, same)) best.push_back(std::move(entrant));
  }
  size_t kept = 1;
  double least = SquaredError(std::span(best).first(1));
  for (size_t count = 2; count <= best.size(); ++count) {
    const double error = SquaredError(std::span(best).first(count));
    if (error < kMeanAllowance * least) kept = count;
    least = std::min(least, error);
  }
  best.resize(kept);
  entrants = std::move(best);
}

absl::Status Compare(Entrants& entrants, const TrainingSet& set, size_t rows,
                     const FitControl& control) {
  const double affordable = kBudget / TotalWork(entrants, set, rows);
  // One fold of a small set is too few errors to choose by, whatever it costs.
  const size_t fewest = rows < kSampleRows / 8 ? 3 : 1;
  const InnerFolds folds(set, rows, affordable >= 5 ? 5 : (affordable >= 3 ? 3 : fewest),
                         control.seed);
  RETURN_IF_ERROR(RunEach(entrants, set, rows, control,
                          [&](Entrant& entrant, const FitControl& step) -> absl::Status {
                            ASSIGN_OR_RETURN(entrant.errors, folds.Errors(*entrant.learner, step));
                            return absl::OkStatus();
                          }));
  KeepBest(entrants);
  return absl::OkStatus();
}

std::string Describe(const Entrants& chosen) {
  std::vector<std::string> names;
  for (const Entrant& entrant : chosen) names.push_back(entrant.choice.name);
  std::ranges::sort(names);
  return names.size() == 1 ? chosen.front().choice.ToString() : "the mean of " + Listed(names);
}

class AutoLearner : public Learner {
 public:
  AutoLearner(Candidates candidates, Options options)
      : candidates_(candidates), options_(std::move(options)) {}

  double Work(double rows, double features, double outputs) const override {
    const auto entrants = Enter(candidates_(rows, features), options_);
    double work = kBudget;
    if (!entrants.ok()) return work;
    for (const Entrant& one : *entrants) work += one.learner->Work(rows, features, outputs);
    return work;
  }

 private:
  absl::Status AddPredictors(const TrainingSet& set, const FitControl& control,
                             artifact::Stage* stage) const override {
    ASSIGN_OR_RETURN(Entrants entrants,
                     Enter(candidates_(set.size(), set.features.size()), options_));
    const size_t sample = std::min(set.size(), std::max(kSampleRows, set.size() / 10));
    const auto costly = [&](const Entrant& one) { return one.Work(set, sample) > kMostWork; };
    if (!std::ranges::all_of(entrants, costly)) std::erase_if(entrants, costly);
    if (set.size() < kLeastRows) entrants.resize(1);

    const double comparing = entrants.size() == 1 ? 0 : (sample < set.size() ? 0.25 : 0.7);
    if (entrants.size() > 1)
      RETURN_IF_ERROR(Compare(entrants, set, sample, control.Step(0, comparing)));
    stage->set_choice(Describe(entrants));
    return RunEach(entrants, set, set.size(), control.Step(comparing, 1),
                   [&](const Entrant& entrant, const FitControl& step) -> absl::Status {
                     artifact::Stage member;
                     RETURN_IF_ERROR(entrant.learner->Fit(set, step, &member));
                     AddScaled(member, 1.0 / entrants.size(), stage);
                     return absl::OkStatus();
                   });
  }

  Candidates candidates_;
  Options options_;
};

}  // namespace

std::vector<LearnerChoice> GeneralCandidates(size_t rows, size_t features) {
  constexpr size_t kSmall = 1000;
  constexpr size_t kLarge = 200000;
  // A plane that is shrunk a little, hardly at all, and as if each input cost a few rows.
  std::vector<LearnerChoice> candidates = {
      {"linear", {{"lambda", "1"}}},
      {"linear", {{"lambda", "0.001"}}},
      {"linear", {{"lambda", std::to_string(10 + 2 * features)}}}};
  if (rows < kSmall) {
    candidates.push_back(
        {"network",
         {{"layers", "16"}, {"steps", "600"}, {"learning_rate", "0.03"}, {"weight_decay", "0.3"}}});
    candidates.push_back(
        {"xgboost",
         {{"trees", "60"}, {"depth", "4"}, {"learning_rate", "0.1"}, {"feature_share", "0.5"}}});
  } else if (rows < kLarge) {
    candidates.push_back({"network"});
    candidates.push_back({"xgboost", {{"trees", "200"}, {"learning_rate", "0.07"}}});
  } else {
    candidates.push_back(
        {"network", {{"layers", "64"}, {"steps", "20000"}, {"weight_decay", "0.01"}}});
    candidates.push_back(
        {"xgboost", {{"trees", "120"}, {"depth", "7"}, {"learning_rate", "0.12"}}});
  }
  return candidates;
}

absl::StatusOr<std::unique_ptr<Learner>> MakeAutoLearner(Candidates candidates, Options options) {
  RETURN_IF_ERROR(Enter(candidates(1, 1), options).status());
  return std::make_unique<AutoLearner>(candidates, std::move(options));
}

}  // namespace furrow
