#pragma once

#include <map>

#include "engine/logs/summarizer.h"
#include "tests/support/machine/machine.h"
#include "tests/support/matchers.h"

namespace furrow::logs {

using Counts = std::map<std::string, int64_t>;

inline Summary Summarize(const Samples& samples, const JobFacts& facts = {}) {
  Summarizer summarizer(facts);
  for (const Sample& sample : samples) summarizer.Add(sample);
  return summarizer.Summarize();
}

// The corrections that were made.
inline Counts Made(const Summary& summary) {
  Counts counts;
  for (size_t kind = 0; kind < kCorrectionNames.size(); ++kind) {
    const int64_t count = summary.corrections.counts[kind];
    if (count != 0) counts[std::string(kCorrectionNames[kind])] = count;
  }
  return counts;
}

inline bool Warns(const Summary& summary, std::string_view code) {
  return std::ranges::count(summary.warnings, code, &Problem::code) > 0;
}

MATCHER_P2(Is, seconds, meters, "") {
  *result_listener << arg.seconds << " s, " << arg.meters << " m";
  return std::abs(arg.seconds - seconds) < 0.01 && std::abs(arg.meters - meters) < 0.05;
}

// Ten passes: 2,000 m working in 1,000 s, and 270 m turning in 135 s.
inline Samples FieldLog() { return Machine().Field(10).Log(); }
inline constexpr double kFieldL = (24 * 1000 + 12 * 135) / 3600.0;

}  // namespace furrow::logs
