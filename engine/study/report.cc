#include "engine/study/report.h"

#include <algorithm>
#include <numeric>

#include "engine/data/cut.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/stats/metric_table.h"
#include "engine/stats/metrics.h"
#include "engine/stats/significance.h"
#include "engine/stats/uncertainty_band.h"
#include "engine/study/input_report.h"
#include "engine/study/learning_curve.h"
#include "engine/study/trial.h"

namespace furrow {
namespace {

// With these the report on the most candidates still fits a reply.
constexpr size_t kMostTargets = 8;
constexpr size_t kMostPoints = 2000;
constexpr size_t kMostErrorBytes = 500;

std::vector<Metric> WriteMetrics(const Pairs& pairs, v1::Metrics* message) {
  std::vector<Metric> metrics = AllMetrics(pairs.measured, pairs.predicted);
  message->set_rows(pairs.lines.size());
  for (const Metric& metric : metrics) {
    const std::string name(metric.name);
    if (std::isfinite(metric.value)) {
      (*message->mutable_values())[name] = metric.value;
    } else {
      (*message->mutable_undefined())[name] = std::string(metric.why_undefined);
    }
  }
  return metrics;
}

void WriteTest(const std::optional<TestResult>& result, v1::SignificanceTest* message) {
  if (!result || !std::isfinite(result->statistic)) return;
  message->set_statistic(result->statistic);
  message->set_p_value(result->p);
}

// Writes one target's part of the report.
class TargetReporter {
 public:
  TargetReporter(const TrainingRows& rows, size_t target, std::span<const double> noise_levels)
      : rows_(rows), target_(target), noise_levels_(noise_levels) {}

  // The winner comes first.
  void Add(const Record& record, v1::CandidateScores* scores, v1::TargetReport* closer) {
    scores->set_target(rows_.targets[target_]);
    Pairs training;
    for (const study::Outcome* trial : record.trials)
      training.Add(trial->training(), rows_, target_);
    Pairs held_out = record.HeldOut(rows_, target_);
    training_.push_back(WriteMetrics(training, scores->mutable_training()));
    held_out_.push_back(WriteMetrics(held_out, scores->mutable_held_out()));
    AddNoise(record, scores);
    const Band band = AddUncertainty(record, scores);
    if (groups_.empty()) {
      LookCloser(held_out, band, closer);
      groups_.push_back(std::move(held_out.measured));
    }
    groups_.push_back(std::move(held_out.predicted));
  }

  // What takes all the candidates.
  void Finish(v1::Report* report) const {
    WriteTest(OneWayAnova(groups_),
              report->mutable_targets(static_cast<int>(target_))->mutable_anova());
    if (held_out_.size() < 2) return;
    for (const auto* phase : {&training_, &held_out_}) {
      auto candidate = report->mutable_candidates()->begin();
      for (const double score : RankScores(*phase)) {
        candidate->set_rank_score(candidate->rank_score() + score);
        ++candidate;
      }
    }
  }

 private:
  void AddNoise(const Record& record, v1::CandidateScores* scores) const {
    for (size_t i = 0; i <= noise_levels_.size(); ++i) {
      Pairs pairs;
      for (const study::Outcome* trial : record.trials)
        pairs.Add(trial->noisy(static_cast<int>(i)), rows_, target_);
      v1::NoisePoint* point = scores->add_noise();
      point->set_level(i == 0 ? 0 : noise_levels_[i - 1]);
      point->set_rows(pairs.lines.size());
      if (!pairs.lines.empty())
        point->set_rmse(RootMeanSquaredError(pairs.measured, pairs.predicted));
    }
  }

  Band AddUncertainty(const Record& record, v1::CandidateScores* scores) const {
    if (record.monte_carlo.empty()) return {};
    std::vector<std::vector<double>> predictions(rows_.table.size());
    uint32_t runs = 0;
    for (const study::Outcome* run : record.monte_carlo) {
      runs += run->error().empty() ? 1 : 0;
      Pairs pairs;
      pairs.Add(run->held_out(), rows_, target_);
      for (size_t i = 0; i < pairs.lines.size(); ++i)
        predictions[pairs.lines[i]].push_back(pairs.predicted[i]);
    }
    Band band = MonteCarloBand(rows_.table.Get<double>(rows_.targets[target_]), predictions);
    v1::Uncertainty* message = scores->mutable_uncertainty();
    message->set_runs(runs);
    if (std::isfinite(band.ppu95_pct)) message->set_ppu95_pct(band.ppu95_pct);
    if (std::isfinite(band.mean_width)) message->set_mean_width(band.mean_width);
    if (std::isfinite(band.d_factor)) message->set_d_factor(band.d_factor);
    return band;
  }

  static void LookCloser(const Pairs& pairs, const Band& band, v1::TargetReport* report) {
    std::vector<size_t> order(pairs.lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t i) { return pairs.lines[i]; });
    const size_t count = std::min(order.size(), kMostPoints);
    for (size_t step = 0; step < count; ++step) {
      const size_t i = order[step * order.size() / count];
      v1::Point* point = report->add_points();
      point->set_measured(pairs.measured[i]);
      point->set_predicted(pairs.predicted[i]);
      if (band.lower.empty() || !IsPresent(band.lower[pairs.lines[i]])) continue;
      point->set_low(band.lower[pairs.lines[i]]);
      point->set_high(band.upper[pairs.lines[i]]);
    }
    std::vector<double> residuals(order.size());
    std::ranges::transform(pairs.predicted, pairs.measured, residuals.begin(), std::minus());
    WriteTest(AndersonDarling(residuals), report->mutable_normality_of_residuals());
    WriteTest(AndersonDarling(pairs.measured), report->mutable_normality_of_measured());
    WriteTest(AndersonDarling(pairs.predicted), report->mutable_normality_of_predicted());
  }

  const TrainingRows& rows_;
  size_t target_;
  std::span<const double> noise_levels_;
  // By candidate.
  std::vector<std::vector<Metric>> training_;
  std::vector<std::vector<Metric>> held_out_;
  // The measured values, and then each candidate's predictions.
  std::vector<std::vector<double>> groups_;
};

v1::CandidateReport* AddCandidate(const Record& record, v1::Report* report) {
  v1::CandidateReport* message = report->add_candidates();
  message->set_name(record.candidate.name);
  message->set_learner(record.candidate.learner.ToString());
  return message;
}

void WriteCosts(const Record& record, v1::CandidateReport* message) {
  double seconds = 0;
  size_t bytes = 0;
  for (const study::Outcome* trial : record.trials) {
    seconds += trial->seconds();
    bytes += trial->size_bytes();
  }
  message->set_fit_seconds(seconds / record.trials.size());
  message->set_size_bytes(bytes / record.trials.size());
}

}  // namespace

absl::StatusOr<v1::Report> MakeReport(const TrainingPlan& plan, std::span<const Record> records,
                                      std::span<const double> noise_levels, const FitResult& fit,
                                      const FitControl& control) {
  const TrainingRows& rows = plan.rows();
  v1::Report report;
  report.set_method(plan.splits().back().method);
  report.set_rows(rows.table.size());
  const Standings standings(records, plan);
  const std::vector<size_t> order = standings.Order();
  for (const size_t candidate : order) {
    v1::CandidateReport* message = AddCandidate(records[candidate], &report);
    message->set_scaled_error(standings.ScaledError(candidate));
    WriteCosts(records[candidate], message);
  }
  for (size_t target = 0; target < std::min(rows.targets.size(), kMostTargets); ++target) {
    RETURN_IF_ERROR(control.Report(0));
    v1::TargetReport* closer = report.add_targets();
    closer->set_target(rows.targets[target]);
    TargetReporter reporter(rows, target, noise_levels);
    auto message = report.mutable_candidates()->begin();
    for (const size_t candidate : order)
      reporter.Add(records[candidate], (message++)->add_targets(), closer);
    reporter.Finish(&report);
  }
  if (rows.targets.size() > kMostTargets)
    report.add_notes(Format("only the first %d targets are shown", kMostTargets));
  for (size_t candidate = 0; candidate < records.size(); ++candidate) {
    if (std::ranges::count(order, candidate) > 0) continue;
    const std::string& error = records[candidate].error;
    AddCandidate(records[candidate], &report)
        ->set_error(error.empty() ? "it answered no held-out row"
                                  : CutAtSpace(error, kMostErrorBytes));
  }
  WriteCurve(fit.curve, report.mutable_learning_curve());
  KeepOnlyTrueCurve(plan.task(), &report);
  RETURN_IF_ERROR(ReportOnInputs(plan, fit, control, &report));
  return report;
}

absl::StatusOr<Reported> TrainAndReport(const TrainingPlan& plan, size_t threads,
                                        const Progress& progress, const Serving* serving) {
  ASSIGN_OR_RETURN(const std::vector<FitResult> fits, RunFits(plan, threads, progress));
  Reported reported;
  ASSIGN_OR_RETURN(reported.trained, Conclude(plan, fits, progress, serving));

  const FitControl control = Reporting(progress);
  const std::vector<double> noise_levels = StudySpec().noise_levels;
  Record record{{plan.spec().learner.name, plan.spec().learner}};
  std::vector<study::Outcome> trials(plan.splits().back().folds);
  for (size_t fold = 0; fold < trials.size(); ++fold) {
    ASSIGN_OR_RETURN(trials[fold],
                     ExamineTrial(plan, fold, fits[FitOfFold(plan, fold)], noise_levels, control));
    record.trials.push_back(&trials[fold]);
  }
  ASSIGN_OR_RETURN(reported.report,
                   MakeReport(plan, {&record, 1}, noise_levels, fits.back(), control));
  return reported;
}

FitControl Reporting(const Progress& progress) {
  return {.progress = [progress](double /*fraction*/, double /*loss*/) {
    return !progress || progress({"writing the report", 1});
  }};
}

}  // namespace furrow
