#include "server/rollouts/comparison.h"

#include <algorithm>
#include <bit>
#include <ctime>

#include "server/rollouts/tally.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

double ValueAt(const Column& column, size_t line) {
  if (const auto* cells = std::get_if<std::vector<Estimate>>(&column.cells)) {
    return (*cells)[line].value;
  }
  const auto* cells = std::get_if<std::vector<double>>(&column.cells);
  return cells == nullptr ? kAbsent : (*cells)[line];
}

// A line of the serving version's results, and the candidate's line for the same thing.
using LinePairs = std::vector<std::pair<size_t, size_t>>;

void AddDifferences(const Table& serving, const Table& candidate, const LinePairs& lines,
                    Tally& tally) {
  for (const Column& column : serving.columns()) {
    const Column* other = candidate.Find(column.name);
    if (other == nullptr) continue;
    Tally::Difference sums;
    for (const auto& [line, other_line] : lines) {
      const double value = ValueAt(column, line);
      const double difference = ValueAt(*other, other_line) - value;
      if (!std::isfinite(difference)) continue;
      sums.set_values(sums.values() + 1);
      sums.set_sum(sums.sum() + difference);
      sums.set_absolute_sum(sums.absolute_sum() + std::abs(difference));
      sums.set_largest_absolute(std::max(sums.largest_absolute(), std::abs(difference)));
      sums.set_serving_absolute_sum(sums.serving_absolute_sum() + std::abs(value));
    }
    if (sums.values() > 0) (*tally.mutable_differences())[column.name] = sums;
  }
}

Tally TallyOfResults(const Results& serving, const Results& candidate) {
  LinePairs rows;
  LinePairs days;
  size_t serving_refused = 0;
  size_t candidate_refused = 0;
  const std::vector<size_t>& starts = serving.values.day_starts;
  const std::vector<size_t>& other_starts = candidate.values.day_starts;
  for (size_t row = 0; row < serving.reports.size(); ++row) {
    serving_refused += serving.reports[row].error ? 1 : 0;
    candidate_refused += candidate.reports[row].error ? 1 : 0;
    if (serving.reports[row].error || candidate.reports[row].error) continue;
    rows.emplace_back(row, row);
    const size_t count = starts[row + 1] - starts[row];
    if (count != other_starts[row + 1] - other_starts[row]) continue;
    for (size_t day = 0; day < count; ++day) {
      days.emplace_back(starts[row] + day, other_starts[row] + day);
    }
  }
  Tally tally = TallyOfCall(serving.reports.size(), serving_refused, candidate_refused);
  AddDifferences(serving.values.fields, candidate.values.fields, rows, tally);
  AddDifferences(serving.values.extra, candidate.values.extra, rows, tally);
  AddDifferences(serving.values.days, candidate.values.days, days, tally);
  return tally;
}

}  // namespace

void TrialFindings::Add(const TrialFindings& more) {
  // Per second and replica. Far fewer tell a worse version, and each takes a statement to store.
  constexpr size_t kMostTruths = 500;
  AddTally(more.calls, calls);
  for (const auto& truth : more.truths) {
    if (truths.size() < kMostTruths) truths.insert(truth);
  }
}

TrialFindings Compare(const TrialQuery& ask, const Model& serving, const Model& candidate,
                      bool candidate_first, const std::function<bool()>& abandoned) {
  struct Run {
    const Model& model;
    TrialAnswers answers;
    double seconds = 0;
  };
  Run old{serving};
  Run tried{candidate};
  // The second finds the rows and the code in the processor's cache.
  for (Run* run : candidate_first ? std::array{&tried, &old} : std::array{&old, &tried}) {
    const double began = ThreadSeconds();
    run->answers = ask(run->model, abandoned);
    run->seconds = ThreadSeconds() - began;
  }
  if (abandoned()) return {};
  TrialFindings findings{TallyOfResults(old.answers.results, tried.answers.results)};
  AddTime(old.seconds, *findings.calls.mutable_serving());
  AddTime(tried.seconds, *findings.calls.mutable_candidate());
  for (const auto& [what, truths] : old.answers.truths) {
    findings.truths[std::bit_cast<int64_t>(StableHash(what))] =
        TallyOfTruths(truths, tried.answers.truths[what]);
  }
  return findings;
}

uint64_t StableHash(std::string_view text) {
  uint64_t hash = 0;
  for (const unsigned char byte : Checksum(text)) hash = hash << 8 | byte;
  return hash;
}

double ThreadSeconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace furrow
