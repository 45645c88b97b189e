#include "server/rollouts/tally.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/data/text.h"
#include "engine/stats/evidence.h"

namespace furrow {
namespace {

// What "clearly worse" means. These are our choices, which docs/reference/rollouts.md states. The
// margins keep a long rollout from being withdrawn over a difference that is real but of no use to
// know.
constexpr double kErrorFactor = 1.2;
constexpr double kCoverageMargin = 0.2;
constexpr double kRefusalMargin = 0.05;
// Of each of the three tests, so together they withdraw at most 1% of equal canaries.
constexpr double kFalseAlarmChance = 0.01 / 3;

// Times are counted in buckets whose edges rise from a nanosecond by a fourth root of two.
constexpr double kBucketsPerDoubling = 4;

using Doubles = google::protobuf::RepeatedField<double>;

template <typename Logs>
void AddEvidence(const Logs& more, Doubles& sum) {
  sum.Resize(std::max<int>(sum.size(), more.size()), 0);
  for (int i = 0; i < std::ssize(more); ++i) sum[i] += more[i];
}

bool IsShown(const Doubles& evidence) {
  return AnytimePValue({evidence.data(), static_cast<size_t>(evidence.size())}) <=
         kFalseAlarmChance;
}

double ErrorOf(const Truth& truth) { return truth.expected.value - truth.measured; }

int Covers(const Truth& truth) {
  return truth.measured >= truth.expected.low && truth.measured <= truth.expected.high ? 1 : 0;
}

void SetScore(const Truth& truth, Tally::Side& side) {
  Tally::Score& score = (*side.mutable_scores())[std::string(truth.target)];
  score.set_truths(1);
  score.set_covered(Covers(truth));
  score.set_error(ErrorOf(truth));
  score.set_absolute_error(std::abs(ErrorOf(truth)));
}

// In the serving interval's half widths, so that large and small jobs weigh alike.
double ExcessError(const Truth& serving, const Truth& candidate) {
  constexpr double kLeastWidth = 1e-9;
  const double half_width = (serving.expected.high - serving.expected.low) / 2;
  const double excess = std::abs(ErrorOf(candidate)) - kErrorFactor * std::abs(ErrorOf(serving));
  return std::clamp(excess / std::max(kLeastWidth, half_width), -1.0, 1.0);
}

void AddSide(const Tally::Side& more, Tally::Side& sum) {
  sum.set_answered_calls(sum.answered_calls() + more.answered_calls());
  sum.set_refused_rows(sum.refused_rows() + more.refused_rows());
  sum.set_seconds(sum.seconds() + more.seconds());
  for (const auto& [bucket, calls] : more.calls_by_time()) {
    (*sum.mutable_calls_by_time())[bucket] += calls;
  }
  for (const auto& [target, score] : more.scores()) {
    Tally::Score& all = (*sum.mutable_scores())[target];
    all.set_truths(all.truths() + score.truths());
    all.set_covered(all.covered() + score.covered());
    all.set_error(all.error() + score.error());
    all.set_absolute_error(all.absolute_error() + score.absolute_error());
  }
}

template <typename Key, typename Value>
std::map<Key, Value> InOrder(const google::protobuf::Map<Key, Value>& unordered) {
  return {unordered.begin(), unordered.end()};
}

void DescribeSide(const Tally::Side& side, uint64_t calls, v1::RolloutVersion* version) {
  version->set_answered_calls(side.answered_calls());
  version->set_refused_rows(side.refused_rows());
  if (calls > 0) version->set_latency_mean_s(side.seconds() / calls);
  uint64_t faster = 0;
  for (const auto& [bucket, count] : InOrder(side.calls_by_time())) {
    version->set_latency_p99_s(1e-9 * std::exp2(bucket / kBucketsPerDoubling));
    faster += count;
    if (100 * faster >= 99 * calls) break;
  }
  for (const auto& [target, sums] : InOrder(side.scores())) {
    v1::LiveScore* score = version->add_scores();
    score->set_target(target);
    score->set_truths(sums.truths());
    score->set_mean_absolute_error(sums.absolute_error() / sums.truths());
    score->set_bias(sums.error() / sums.truths());
    score->set_coverage_pct(100.0 * sums.covered() / sums.truths());
  }
}

// Each target's figure of the candidate beside the serving version's.
std::string SideBySide(const Tally& tally, double (*sum_of)(const Tally::Score&)) {
  std::vector<std::string> figures;
  for (const auto& [target, score] : InOrder(tally.candidate().scores())) {
    figures.push_back(Format("%.3g against %.3g on %d values of %s", sum_of(score) / score.truths(),
                             sum_of(tally.serving().scores().at(target)) / score.truths(),
                             score.truths(), target));
  }
  return Listed(figures);
}

}  // namespace

Tally TallyOfCall(size_t rows, size_t serving_refused, size_t candidate_refused) {
  Tally tally;
  tally.set_compared_calls(1);
  tally.set_compared_rows(rows);
  tally.mutable_serving()->set_refused_rows(serving_refused);
  tally.mutable_candidate()->set_refused_rows(candidate_refused);
  const double excess = (static_cast<double>(candidate_refused) - serving_refused) / rows;
  AddEvidence(EvidenceOf((excess - kRefusalMargin) / (1 + kRefusalMargin)),
              *tally.mutable_refusal_evidence());
  return tally;
}

Tally TallyOfTruths(std::span<const Truth> serving, std::span<const Truth> candidate) {
  Tally tally;
  double excess_error = 0;
  double excess_misses = 0;
  for (const Truth& old : serving) {
    const auto tried = std::ranges::find(candidate, old.target, &Truth::target);
    if (tried == candidate.end() || !std::isfinite(ErrorOf(old) + ErrorOf(*tried))) continue;
    SetScore(old, *tally.mutable_serving());
    SetScore(*tried, *tally.mutable_candidate());
    excess_error += ExcessError(old, *tried);
    excess_misses += Covers(old) - Covers(*tried);
  }
  const size_t targets = TruthsIn(tally);
  if (targets == 0) return tally;
  AddEvidence(EvidenceOf(excess_error / targets), *tally.mutable_error_evidence());
  AddEvidence(EvidenceOf((excess_misses / targets - kCoverageMargin) / (1 + kCoverageMargin)),
              *tally.mutable_coverage_evidence());
  return tally;
}

void AddTime(double seconds, Tally::Side& side) {
  side.set_seconds(side.seconds() + seconds);
  const double bucket = std::ceil(kBucketsPerDoubling * std::log2(std::max(1.0, 1e9 * seconds)));
  ++(*side.mutable_calls_by_time())[static_cast<uint32_t>(bucket)];
}

void AddTally(const Tally& more, Tally& sum) {
  AddSide(more.serving(), *sum.mutable_serving());
  AddSide(more.candidate(), *sum.mutable_candidate());
  sum.set_compared_calls(sum.compared_calls() + more.compared_calls());
  sum.set_compared_rows(sum.compared_rows() + more.compared_rows());
  sum.set_shed_calls(sum.shed_calls() + more.shed_calls());
  sum.set_fallback_calls(sum.fallback_calls() + more.fallback_calls());
  for (const auto& [result, part] : more.differences()) {
    Tally::Difference& all = (*sum.mutable_differences())[result];
    all.set_values(all.values() + part.values());
    all.set_sum(all.sum() + part.sum());
    all.set_absolute_sum(all.absolute_sum() + part.absolute_sum());
    all.set_largest_absolute(std::max(all.largest_absolute(), part.largest_absolute()));
    all.set_serving_absolute_sum(all.serving_absolute_sum() + part.serving_absolute_sum());
  }
  AddEvidence(more.error_evidence(), *sum.mutable_error_evidence());
  AddEvidence(more.coverage_evidence(), *sum.mutable_coverage_evidence());
  AddEvidence(more.refusal_evidence(), *sum.mutable_refusal_evidence());
}

size_t TruthsIn(const Tally& tally) {
  size_t truths = 0;
  for (const auto& [target, score] : tally.serving().scores()) truths += score.truths();
  return truths;
}

std::string WhyWorse(const Tally& tally) {
  if (IsShown(tally.error_evidence())) {
    return "its mean absolute error is " +
           SideBySide(tally, [](const Tally::Score& score) { return score.absolute_error(); });
  }
  if (IsShown(tally.coverage_evidence())) {
    return "the percentage of measurements inside its interval is " +
           SideBySide(tally, [](const Tally::Score& score) { return 100.0 * score.covered(); });
  }
  if (!IsShown(tally.refusal_evidence())) return "";
  return Format("it refused %d of %d rows, against %d", tally.candidate().refused_rows(),
                tally.compared_rows(), tally.serving().refused_rows());
}

void DescribeTally(const Tally& tally, v1::Rollout* rollout) {
  rollout->set_worse(WhyWorse(tally));
  DescribeSide(tally.serving(), tally.compared_calls(), rollout->mutable_serving());
  DescribeSide(tally.candidate(), tally.compared_calls(), rollout->mutable_candidate());
  rollout->set_compared_calls(tally.compared_calls());
  rollout->set_compared_rows(tally.compared_rows());
  rollout->set_shed_calls(tally.shed_calls());
  rollout->set_fallback_calls(tally.fallback_calls());
  for (const auto& [result, sums] : InOrder(tally.differences())) {
    v1::ResultDifference* difference = rollout->add_differences();
    difference->set_result(result);
    difference->set_values(sums.values());
    difference->set_mean(sums.sum() / sums.values());
    difference->set_mean_absolute(sums.absolute_sum() / sums.values());
    difference->set_largest_absolute(sums.largest_absolute());
    difference->set_serving_mean_absolute(sums.serving_absolute_sum() / sums.values());
  }
}

}  // namespace furrow
