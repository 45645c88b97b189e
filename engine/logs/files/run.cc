#include "engine/logs/files/run.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "engine/logs/clean/local_clock.h"
#include "engine/logs/files/fields.h"
#include "engine/logs/files/log_limits.h"

namespace furrow::logs {
namespace {

// Doubling would write a long log to fresh memory twice over. Room that is only reserved takes
// none.
void MakeRoomForMore(std::vector<Sample>& samples) {
  constexpr size_t kLongRun = 16'384;
  if (samples.size() >= kLongRun) samples.reserve(std::min(8 * samples.size(), kMaxSamples));
}

bool RunsNewestFirst(std::span<const Sample> samples) {
  if (samples.empty() || samples.back().time_ms >= samples.front().time_ms) return false;
  size_t back_steps = 0;
  for (size_t index = 1; index < samples.size(); ++index) {
    if (samples[index].time_ms < samples[index - 1].time_ms) ++back_steps;
  }
  return 2 * back_steps >= samples.size();
}

// The fewest samples with the signal that must move to put them in order: those outside the longest
// rising subsequence. One stray time thus counts once.
int64_t OutOfOrder(std::span<const Sample> samples, Field signal) {
  std::vector<int64_t> lowest_ends;  // of the subsequences of each length
  int64_t moved = 0;
  for (const Sample& sample : samples) {
    if (std::isnan(ValueOf(sample, signal))) continue;
    if (lowest_ends.empty() || sample.time_ms >= lowest_ends.back()) {
      lowest_ends.push_back(sample.time_ms);
    } else {
      *std::ranges::upper_bound(lowest_ends, sample.time_ms) = sample.time_ms;
      ++moved;
    }
  }
  return moved;
}

// By signal, since a file that lists one signal after another has nothing out of order.
int64_t OutOfOrder(std::span<const Sample> samples) {
  int64_t moved = 0;
  for (size_t index = 0; index < kSignalCount; ++index) {
    moved = std::max(moved, OutOfOrder(samples, static_cast<Field>(index)));
  }
  return moved;
}

// Returns how many were left out.
int64_t MergeEqualTimes(std::vector<Sample>& samples, Corrections& corrections) {
  const auto left_out = [&] {
    return corrections[Correction::kRepeatedSample] + corrections[Correction::kConflictingSample];
  };
  const int64_t before = left_out();
  size_t kept = 0;
  for (const Sample& sample : samples) {
    if (kept == 0 || sample.time_ms != samples[kept - 1].time_ms) {
      samples[kept++] = sample;
    } else {
      samples[kept - 1].Join(sample, corrections);
    }
  }
  samples.resize(kept);
  return left_out() - before;
}

void SortAndMerge(std::vector<Sample>& samples, Corrections& corrections) {
  int64_t moved = 0;
  if (!std::ranges::is_sorted(samples, {}, &Sample::time_ms)) {
    moved = OutOfOrder(samples);
    std::ranges::stable_sort(samples, {}, &Sample::time_ms);
  }
  const int64_t repeats = MergeEqualTimes(samples, corrections);
  // A stretch that was written twice is out of order too, but counts once.
  corrections[Correction::kReorderedSample] += std::max<int64_t>(0, moved - repeats);
}

// A log with a row for each value may give a fix's two halves a moment apart.
void PairHalfFixes(std::span<Sample> samples) {
  constexpr int64_t kMomentMs = 1000;
  Sample* waiting = nullptr;
  for (Sample& sample : samples) {
    if (std::isnan(sample.latitude) == std::isnan(sample.longitude)) continue;
    if (waiting == nullptr || sample.time_ms - waiting->time_ms >= kMomentMs ||
        std::isnan(waiting->latitude) == std::isnan(sample.latitude)) {
      waiting = &sample;
      continue;
    }
    const Field half = std::isnan(sample.latitude) ? Field::kLongitude : Field::kLatitude;
    Put(ValueOf(sample, half), half, *waiting);
    Put(kAbsent, half, sample);
    waiting = nullptr;
  }
}

// In the hour that comes twice when summer time ends, a step back of over half of it is the change.
void MoveToUtc(const absl::TimeZone& zone, std::span<Sample> samples) {
  absl::Time previous = absl::InfinitePast();
  for (Sample& sample : samples) {
    const absl::Time written = absl::FromUnixMillis(sample.time_ms);
    const absl::TimeZone::CivilInfo clock = absl::UTCTimeZone().At(written);
    const absl::TimeZone::TimeInfo meant = zone.At(clock.cs);
    const bool second_time = meant.kind == absl::TimeZone::TimeInfo::REPEATED &&
                             previous > meant.pre + (meant.post - meant.pre) / 2;
    previous = (second_time ? meant.post : meant.pre) + clock.subsecond;
    sample.time_ms = absl::ToUnixMillis(previous);
  }
}

}  // namespace

void Run::Add(const Sample& sample) {
  if (samples.empty() || sample.time_ms != samples.back().time_ms) {
    if (samples.size() == samples.capacity()) MakeRoomForMore(samples);
    samples.push_back(sample);
  } else {
    samples.back().Join(sample, corrections);
  }
}

void Run::Order(const std::optional<absl::TimeZone>& zone) {
  if (RunsNewestFirst(samples)) std::ranges::reverse(samples);
  if (zone && std::exchange(local_time, false)) MoveToUtc(*zone, samples);
  if (local_time) {
    LocalClock clock;
    for (Sample& sample : samples) sample.time_ms = clock.TimeOf(sample);
    corrections[Correction::kClockChange] = clock.changes();
  }
  if (std::ranges::adjacent_find(samples, std::greater_equal(), &Sample::time_ms) != samples.end())
    SortAndMerge(samples, corrections);
  PairHalfFixes(samples);
}

std::span<const Sample> WithoutStrays(std::span<const Sample> samples) {
  constexpr int64_t kDayMs = 86'400'000;
  const size_t few = std::min(samples.size() / 3, 3 + samples.size() / 100);
  const auto follows_gap = [&](size_t index) {
    return samples[index].time_ms - samples[index - 1].time_ms > kDayMs;
  };
  size_t first = 0;
  size_t end = samples.size();
  for (size_t count = 1; count <= few; ++count) {
    if (follows_gap(count)) first = count;
    if (follows_gap(samples.size() - count)) end = samples.size() - count;
  }
  return samples.subspan(first, end - first);
}

int64_t TimeSpan::SharedMs(TimeSpan other) const {
  return std::min(last_ms, other.last_ms) - std::max(first_ms, other.first_ms);
}

TimeSpan SpanOf(const Run& run) {
  const std::span<const Sample> samples = WithoutStrays(run.samples);
  return {samples.front().time_ms, samples.back().time_ms};
}

std::span<const Sample> Within(TimeSpan span, std::span<const Sample> samples) {
  const auto first = std::ranges::lower_bound(samples, span.first_ms, {}, &Sample::time_ms);
  return {first,
          std::ranges::upper_bound(first, samples.end(), span.last_ms, {}, &Sample::time_ms)};
}

}  // namespace furrow::logs
