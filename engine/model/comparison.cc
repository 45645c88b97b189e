#include "engine/model/comparison.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/held_out_record.h"
#include "engine/model/unit_slip.h"
#include "engine/model/verdict.h"
#include "engine/stats/metrics.h"
#include "engine/stats/significance.h"

namespace furrow {
namespace {

using artifact::Comparison;

void WarnOfLosses(std::span<const Comparison> comparisons, bool has_equations,
                  artifact::Evaluation* evaluation) {
  for (const Comparison& one : comparisons) {
    if (one.error() < one.rival_error() || !MustBeat(one.rival(), has_equations)) continue;
    evaluation->add_warnings(
        Format("this model does not beat the %s: %s", one.rival(), Judge({&one, 1}).reason));
  }
}

constexpr std::string_view kServingRival = "serving";

// Rows that are alike err alike, so each group of them counts as one piece of evidence.
void TestGains(const std::map<uint32_t, double>& by_group, Comparison& comparison) {
  std::vector<double> gains;
  gains.reserve(by_group.size());
  for (const auto& [group, gain] : by_group) gains.push_back(gain);
  if (const std::optional<TestResult> test = PairedTTest(gains)) comparison.set_p_value(test->p);
}

bool AnswersAny(const Model& model, const std::vector<std::string>& targets) {
  const std::vector<std::string> answered = model.AnsweredTargets();
  return std::ranges::find_first_of(targets, answered) != targets.end();
}

// A version that saw some of a group's rows knows the group, so its answers for the others would
// be no match for answers about an unseen one.
void SpreadOverGroups(const Split& split, std::vector<bool>& seen) {
  std::set<uint32_t> groups;
  for (size_t line = 0; line < seen.size(); ++line) {
    if (seen[line]) groups.insert(split.group_of_line[line]);
  }
  for (size_t line = 0; line < seen.size(); ++line)
    seen[line] = groups.contains(split.group_of_line[line]);
}

}  // namespace

Comparer::Comparer(const TrainingPlan& plan, std::span<const FitResult> fits) : plan_(plan) {
  const std::vector<std::string>& targets = plan.rows().targets;
  relative_.resize(targets.size());
  auto fit = fits.begin();
  for (const Split& split : plan.splits()) {
    LineValues& predicted = predicted_.emplace_back(NoLineValues(plan.rows()));
    for (int fold = 0; fold < split.folds; ++fold, ++fit) {
      Scatter(fit->predictions, predicted);
      for (const TrialSet& set : fit->trials.sets()) {
        const size_t target = std::ranges::find(targets, set.target) - targets.begin();
        if (target < targets.size()) relative_[target] = set.scale == Scale::kLog;
      }
    }
  }
}

std::vector<Comparison> Comparer::Compare(size_t split, std::string_view rival,
                                          const LineValues& theirs) const {
  const TrainingRows& rows = plan_.rows();
  std::vector<Comparison> comparisons;
  for (size_t target = 0; target < rows.targets.size(); ++target) {
    const std::span<const double> values = rows.table.Get<double>(rows.targets[target]);
    std::vector<double> measured;
    std::vector<double> own;
    std::vector<double> other;
    std::map<uint32_t, double> gains;  // by group
    for (size_t line = 0; line < values.size(); ++line) {
      if (!IsPresent(values[line] + predicted_[split][target][line] + theirs[target][line]))
        continue;
      measured.push_back(values[line]);
      own.push_back(predicted_[split][target][line]);
      other.push_back(theirs[target][line]);
      gains[plan_.splits()[split].group_of_line[line]] +=
          std::abs(other.back() - values[line]) - std::abs(own.back() - values[line]);
    }
    const auto metric = relative_[target] ? RelativeErrorPct : RootMeanSquaredError;
    if (!IsPresent(metric(measured, own))) continue;
    Comparison& one = comparisons.emplace_back();
    one.set_rival(std::string(rival));
    one.set_target(rows.targets[target]);
    one.set_condition(plan_.splits()[split].condition);
    one.set_rows(measured.size());
    one.set_metric(relative_[target] ? "relative_error_pct" : "rmse");
    one.set_error(metric(measured, own));
    one.set_rival_error(metric(measured, other));
    if (rival == kServingRival) TestGains(gains, one);
  }
  return comparisons;
}

// For each held-out line, the mean of the lines that its fold was fitted to.
LineValues Comparer::Means(const Split& split) const {
  LineValues means = NoLineValues(plan_.rows());
  for (size_t target = 0; target < means.size(); ++target) {
    const std::span<const double> values =
        plan_.rows().table.Get<double>(plan_.rows().targets[target]);
    // The lines that are never held out come first.
    std::vector<double> sums(split.folds + 1);
    std::vector<double> counts(split.folds + 1);
    for (size_t line = 0; line < values.size(); ++line) {
      if (!IsPresent(values[line]) || plan_.rows().outlying[line]) continue;
      sums[split.fold_of_line[line] + 1] += values[line];
      ++counts[split.fold_of_line[line] + 1];
    }
    const double sum = std::reduce(sums.begin(), sums.end());
    const double count = std::reduce(counts.begin(), counts.end());
    for (size_t line = 0; line < values.size(); ++line) {
      const int place = split.fold_of_line[line] + 1;
      if (count > counts[place])
        means[target][line] = (sum - sums[place]) / (count - counts[place]);
    }
  }
  return means;
}

absl::Status Comparer::AddComparisons(const FitControl& control,
                                      artifact::Evaluation* evaluation) const {
  LineValues builtin = NoLineValues(plan_.rows());
  if (const Model* rival = plan_.rival_builtin();
      rival != nullptr && AnswersAny(*rival, plan_.rows().targets)) {
    const auto held_out = [&](size_t line) {
      return std::ranges::any_of(plan_.splits(),
                                 [line](const Split& split) { return split.HoldsOut(line); });
    };
    ASSIGN_OR_RETURN(const LinePredictions answers, PredictLines(*rival, plan_.rows(), held_out,
                                                                 Shown::kTrainingColumns, control));
    Scatter(answers, builtin);
    for (const std::string& warning : UnitSlipWarnings(plan_.rows(), builtin))
      evaluation->add_warnings(warning);
    if (answers.lines.empty())
      evaluation->add_notes(
          "the built-in could not be compared, since it cannot answer these rows: " +
          answers.refusal);
  }
  for (size_t split = 0; split < predicted_.size(); ++split) {
    std::vector<Comparison> all = Compare(split, "mean", Means(plan_.splits()[split]));
    std::ranges::move(Compare(split, "built-in", builtin), std::back_inserter(all));
    // The last split is the one that tests the model as it will serve.
    if (split + 1 == predicted_.size() && plan_.fits_anything())
      WarnOfLosses(all, plan_.task().approach == Approach::kEquations, evaluation);
    evaluation->mutable_comparisons()->Add(all.begin(), all.end());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Comparison>> Comparer::AgainstServing(
    std::string_view file, std::string_view record, const artifact::Evaluation& evaluation,
    const FitControl& control) const {
  const auto model = Model::Load(file);
  if (!model.ok()) return std::vector<Comparison>();
  const Split& split = plan_.splits().back();
  Recalled recalled = RecallHeldOut(record, plan_.rows());
  if (split.by_group) SpreadOverGroups(split, recalled.seen);
  const auto unseen = [&](size_t line) { return split.HoldsOut(line) && !recalled.seen[line]; };
  ASSIGN_OR_RETURN(const LinePredictions fresh,
                   PredictLines(**model, plan_.rows(), unseen, Shown::kAllColumns, control));
  Scatter(fresh, recalled.predicted);
  // A row that the new model's start has learned is no fair test of it.
  for (auto& predicted : recalled.predicted) {
    for (size_t line = 0; line < predicted.size(); ++line) {
      if (plan_.StartHasSeen(line)) predicted[line] = kAbsent;
    }
  }

  std::vector<Comparison> comparisons =
      Compare(predicted_.size() - 1, kServingRival, recalled.predicted);
  for (Comparison& one : comparisons) {
    if (!recalled.known)
      one.set_condition(one.condition() + ", which the rival may have trained on");
  }
  for (const std::string& target : (*model)->AnsweredTargets()) {
    if (std::ranges::count(evaluation.answers(), target) > 0) continue;
    comparisons.push_back(Unanswered(target));
    comparisons.back().set_rival(std::string(kServingRival));
  }
  return comparisons;
}

std::string Comparer::Record() const {
  return RecordHeldOut(plan_.rows(), plan_.splits().back(), predicted_.back());
}

}  // namespace furrow
