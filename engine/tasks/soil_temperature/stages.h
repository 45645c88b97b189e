#pragma once

#include <string>
#include <vector>

#include "engine/learn/stage.h"
#include "engine/tasks/soil_temperature/anchor.h"

namespace furrow {

inline constexpr std::string_view kGeneralStage = "general";

inline std::string ProbeStageName(size_t depth) {
  return "probe/" + std::string(kSoilTemps[depth]->name);
}

// A soil temperature model's stages. Every stage has one output for each depth that the model was
// trained on; the other depths come out absent.
struct SoilStages {
  std::vector<size_t> depths;
  const Stage* general = nullptr;
  ByDepth<const Stage*> probes{};  // by the depth that was read; null if never read in training

  std::vector<std::string> OutputNames() const;

  // Absent at every depth while the memory is empty.
  ByDepth<double> General(const WeatherMemory& memory) const;

  // The general estimates, corrected by the probe at `source`, which was read `lag` days before.
  ByDepth<double> Anchored(size_t source, const Anchor& anchor, int lag,
                           const ByDepth<double>& general_c) const;

  // Measured less expected at each trained depth: a training row's targets.
  std::vector<double> Errors(const ByDepth<double>& measured_c,
                             const ByDepth<double>& expected_c) const;
};

}  // namespace furrow
