#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/time/time.h"
#include "engine/logs/clean/corrections.h"
#include "engine/logs/sample.h"

namespace furrow::logs {

// The samples that one logger wrote in one go: a time log, or a job's rows in one file.
struct Run {
  // Adds a record. One with the time of the record before is merged into that.
  void Add(const Sample& sample);

  // Undoes a clock change, sorts by time and merges equal times. Given the zone of a local clock,
  // it turns the times into UTC.
  void Order(const std::optional<absl::TimeZone>& zone);

  std::vector<Sample> samples;
  int64_t records = 0;
  Corrections corrections;
  bool local_time = false;   // so its clock may go back an hour
  bool after_pause = false;  // the logger was off before it
};

// The sorted samples, at least one, without the few at either end that lie days from the rest.
std::span<const Sample> WithoutStrays(std::span<const Sample> samples);

// From a first time to a last.
struct TimeSpan {
  int64_t first_ms = 0;
  int64_t last_ms = 0;

  int64_t length_ms() const { return last_ms - first_ms; }
  // Negative if they lie apart.
  int64_t SharedMs(TimeSpan other) const;
};

// Of an ordered run, without its strays.
TimeSpan SpanOf(const Run& run);

// The sorted samples that lie in a span.
std::span<const Sample> Within(TimeSpan span, std::span<const Sample> samples);

}  // namespace furrow::logs
