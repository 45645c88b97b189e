#pragma once

#include <string>
#include <vector>

#include "engine/learn/stage.h"
#include "engine/tasks/soil_temperature/anchor.h"

namespace furrow {

// The lengths of history that have general stages of their own. With a few weeks, deep soil follows
// the season and the latitude; with a year, the weather. One stage for both does neither well.
inline constexpr std::array kStageHistories = {4, 14, 30, 90, 365};

// Where a history's length lies from `shorter` (0) to `longer` (1).
double HistoryShare(int days, int shorter, int longer);

inline std::string GeneralStageName(int days, std::string_view part) {
  return "general/" + std::to_string(days) + "/" + std::string(part);
}

// The general estimate at one length of history is the baseline, plus a linear trend, plus the
// detail that the chosen learner finds in what is left.
struct GeneralStages {
  int days;
  const Stage* trend;
  const Stage* detail;
};

inline std::string ProbeStageName(size_t depth) {
  return "probe/" + std::string(kSoilTemps[depth]->name);
}

// A soil temperature model's stages. Every stage has one output for each depth that the model was
// trained on; the other depths come out absent.
struct SoilStages {
  std::vector<size_t> depths;
  std::vector<GeneralStages> general;  // by rising history; at least one
  ByDepth<const Stage*> probes{};      // by the depth that was read; null if never read in training

  std::vector<std::string> OutputNames() const;

  // Blends the two nearest lengths of history, so that estimates do not jump from one day to the
  // next. Absent at every depth while the memory is empty.
  ByDepth<double> General(const WeatherMemory& memory) const;

  // The general estimates, corrected by the probe at `source`, which was read `lag` days before.
  ByDepth<double> Anchored(size_t source, const Anchor& anchor, int lag,
                           const ByDepth<double>& general_c) const;

  // Measured less expected at each trained depth: a training row's targets.
  std::vector<double> Errors(const ByDepth<double>& measured_c,
                             const ByDepth<double>& expected_c) const;
};

}  // namespace furrow
