#include "engine/model/evaluation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/stats/conformal.h"
#include "engine/stats/metrics.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// One condition's trials, fold by fold.
using Pool = std::vector<const TrialSet*>;

// With too few errors for a 90% quantile, twice the largest stands in.
constexpr double kFewErrorsMargin = 2;

// The conditions that have any trials, in order of first appearance.
std::vector<Pool> Pools(std::span<const Trials* const> folds) {
  std::vector<Pool> pools;
  std::map<std::pair<std::string_view, std::string_view>, size_t> index;
  for (const Trials* fold : folds) {
    for (const TrialSet& set : fold->sets()) {
      const auto [place, added] = index.try_emplace({set.target, set.condition}, pools.size());
      if (added) pools.emplace_back();
      if (!set.measured.empty()) pools[place->second].push_back(&set);
    }
  }
  std::erase_if(pools, [](const Pool& pool) { return pool.empty(); });
  return pools;
}

// Nullopt if there are too few errors.
std::optional<double> HalfWidth(const Pool& pool, const TrialSet* except = nullptr) {
  std::vector<std::span<const double>> folds;
  for (const TrialSet* set : pool) {
    if (set != except) folds.emplace_back(set->errors);
  }
  return GroupedHalfWidth(folds);
}

double LargestError(const Pool& pool) {
  double largest = 0;
  for (const TrialSet* set : pool) largest = std::max(largest, std::ranges::max(set->errors));
  return largest;
}

double CoveragePct(const Pool& pool) {
  double covered = 0;
  double total = 0;
  for (const TrialSet* fold : pool) {
    const std::optional<double> half = HalfWidth(pool, fold);
    if (!half) return kAbsent;
    const std::vector<double>& errors = fold->errors;
    covered += std::ranges::count_if(errors, [&](double error) { return error <= *half; });
    total += errors.size();
  }
  return 100 * covered / total;
}

void Score(const Pool& pool, artifact::Score* score) {
  std::vector<double> measured;
  std::vector<double> predicted;
  for (const TrialSet* set : pool) {
    measured.insert(measured.end(), set->measured.begin(), set->measured.end());
    predicted.insert(predicted.end(), set->predicted.begin(), set->predicted.end());
  }
  score->set_target(pool.front()->target);
  score->set_condition(pool.front()->condition);
  score->set_rows(measured.size());
  const auto add = [score](const char* metric, double value) {
    if (std::isfinite(value)) (*score->mutable_metrics())[metric] = value;
  };
  add("rmse", RootMeanSquaredError(measured, predicted));
  add("coverage_pct", CoveragePct(pool));
  const Scale scale = pool.front()->scale;
  if (scale == Scale::kLog) {
    add("relative_error_pct", RelativeErrorPct(measured, predicted));
    return;
  }
  for (double& value : measured) value = ToScale(scale, value);
  for (double& value : predicted) value = ToScale(scale, value);
  add(scale == Scale::kPlain ? "r2" : "r2_log1p", RSquared(measured, predicted));
}

}  // namespace

void AddCalibrations(std::span<const Trials* const> folds, artifact::Artifact* stored) {
  for (const Pool& pool : Pools(folds)) {
    const std::optional<double> half = HalfWidth(pool);
    artifact::Calibration* calibration = stored->add_calibrations();
    calibration->set_target(pool.front()->target);
    calibration->set_condition(pool.front()->condition);
    calibration->set_half_width(half.value_or(kFewErrorsMargin * LargestError(pool)));
    calibration->set_nominal(!half);
  }
}

void AddScores(std::span<const Trials* const> folds, artifact::Artifact* stored) {
  std::vector<Pool> pools = Pools(folds);
  std::erase_if(pools, [](const Pool& pool) { return !pool.front()->headline; });
  // A score from a handful of rows is luck, and is shown only where there is nothing better.
  const auto thin = [](const Pool& pool) { return !HalfWidth(pool); };
  for (const Pool& pool : pools) {
    const auto better = [&](const Pool& other) {
      return other.front()->target == pool.front()->target && !thin(other);
    };
    if (thin(pool) && std::ranges::any_of(pools, better)) continue;
    Score(pool, stored->mutable_evaluation()->add_scores());
  }
}

}  // namespace furrow
