#include "engine/logs/files/merge.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/logs/files/clock_change.h"
#include "engine/logs/files/fields.h"

namespace furrow::logs {
namespace {

// The time that some sorted samples account for.
class Cover {
 public:
  explicit Cover(std::span<const Sample> samples) : samples_(samples) {
    constexpr size_t kStepsSeen = 1000;
    constexpr int64_t kLongestIntervalMs = 300'000;
    std::vector<int64_t> steps;
    for (size_t index = 1; index < std::min(samples.size(), kStepsSeen); ++index) {
      steps.push_back(samples[index].time_ms - samples[index - 1].time_ms);
    }
    if (steps.empty()) return;
    std::ranges::sort(steps);
    const int64_t usual_ms = steps[(steps.size() - 1) / 2];
    if (usual_ms <= kLongestIntervalMs) longest_step_ms_ = std::max(longest_step_ms_, 3 * usual_ms);
  }

  // Whether the logger was running up to this time.
  bool Reaches(int64_t time_ms) const {
    const auto next = std::ranges::lower_bound(samples_, time_ms, {}, &Sample::time_ms);
    return next != samples_.begin() && next != samples_.end() && !next->after_pause &&
           next->time_ms - std::prev(next)->time_ms <= longest_step_ms_;
  }

 private:
  std::span<const Sample> samples_;
  int64_t longest_step_ms_ = 10'000;
};

// Those in the span, and the one on either side.
std::span<Sample> Around(TimeSpan span, std::span<Sample> samples) {
  const std::span<const Sample> within = Within(span, samples);
  const size_t first = within.data() - samples.data();
  const size_t from = first - std::min<size_t>(first, 1);
  return samples.subspan(from, std::min(samples.size(), first + within.size() + 1) - from);
}

// A robot's location and logging files cover the same time too, but neither repeats the other.
bool IsCopy(Signals a, Signals b) {
  const Signals shared = a & b;
  return shared == a || shared == b || shared[IndexOf(Field::kLatitude)];
}

// Leaves in `added` only what `kept` does not say already. Two receivers' fixes in turn would make
// a zigzag, and two counters' readings a sawtooth. Returns how many samples were copies.
int64_t TakeOverlap(std::span<Sample> kept, std::vector<Sample>& added) {
  const Cover added_cover(added);
  for (Sample& sample : kept) {
    if (sample.after_pause && added_cover.Reaches(sample.time_ms)) sample.after_pause = false;
  }
  const Cover cover(kept);
  const Signals signals = SignalsOf(kept);
  const bool copy = IsCopy(signals, SignalsOf(added));
  int64_t overlapping = 0;
  size_t left = 0;
  for (Sample& sample : added) {
    const auto same = std::ranges::lower_bound(kept, sample.time_ms, {}, &Sample::time_ms);
    if (same != kept.end() && same->time_ms == sample.time_ms) {
      same->FillFrom(sample);
      ++overlapping;
      continue;
    }
    if (cover.Reaches(sample.time_ms)) {
      sample.after_pause = false;
      Clear(signals, sample);
      ++overlapping;
      if (SignalsOf({&sample, 1}).none()) continue;
    }
    added[left++] = sample;
  }
  added.resize(left);
  return copy ? overlapping : 0;
}

// From the back, which needs no third copy and touches only the samples that must move.
void Interleave(const std::vector<Sample>& added, std::vector<Sample>& samples) {
  size_t old = samples.size();
  // Growing in one step would fill the new memory while the old is still held.
  if (samples.capacity() < old + added.size()) samples.reserve(2 * old + added.size());
  samples.resize(old + added.size());
  for (size_t left = added.size(); left > 0;) {
    Sample& place = samples[old + left - 1];
    const bool old_is_later = old > 0 && samples[old - 1].time_ms > added[left - 1].time_ms;
    place = old_is_later ? samples[--old] : added[--left];
  }
}

void Merge(Run run, JobLog& job) {
  job.records += run.records;
  for (size_t kind = 0; kind < run.corrections.counts.size(); ++kind) {
    job.corrections.counts[kind] += run.corrections.counts[kind];
  }
  if (job.samples.empty()) {
    job.samples = std::move(run.samples);
    return;
  }
  run.samples[WithoutStrays(run.samples).data() - run.samples.data()].after_pause = run.after_pause;
  const TimeSpan span{run.samples.front().time_ms, run.samples.back().time_ms};
  job.corrections[Correction::kOverlappingCopy] +=
      TakeOverlap(Around(span, job.samples), run.samples);
  Interleave(run.samples, job.samples);
}

// A clock change can push strays past the last time that there is.
void EndInTime(std::vector<Sample>& samples) {
  const auto late = std::ranges::lower_bound(samples, kLatestTimeMs, {}, &Sample::time_ms);
  if (late == samples.end()) return;
  late->time_ms = kLatestTimeMs;
  samples.erase(late + 1, samples.end());
}

}  // namespace

JobLog MergeRuns(JobFacts facts, std::vector<Run> runs) {
  const int64_t clock_changes = KeepOneClock(runs);
  std::ranges::stable_sort(runs, {}, [](const Run& run) { return SpanOf(run).first_ms; });
  JobLog job{.facts = std::move(facts)};
  for (Run& run : runs) Merge(std::move(run), job);
  job.corrections[Correction::kClockChange] = clock_changes;
  EndInTime(job.samples);
  job.samples.front().after_pause = false;
  return job;
}

}  // namespace furrow::logs
