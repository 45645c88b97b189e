#include "engine/tasks/soil_temperature/stages.h"

#include <algorithm>
#include <cmath>

namespace furrow {
namespace {

ByDepth<double> Corrected(const ByDepth<double>& start_c, const Stage& stage,
                          std::span<const double> features, std::span<const size_t> depths) {
  ByDepth<double> corrections{};
  stage.Predict(features, std::span(corrections).first(depths.size()));
  ByDepth<double> result = kNoTemperatures;
  for (size_t i = 0; i < depths.size(); ++i)
    result[depths[i]] = start_c[depths[i]] + corrections[i];
  return result;
}

}  // namespace

std::vector<std::string> SoilStages::OutputNames() const {
  std::vector<std::string> names;
  names.reserve(depths.size());
  for (const size_t depth : depths) names.emplace_back(kSoilTemps[depth]->name);
  return names;
}

double HistoryShare(int days, int shorter, int longer) {
  return std::log(static_cast<double>(days) / shorter) /
         std::log(static_cast<double>(longer) / shorter);
}

ByDepth<double> SoilStages::General(const WeatherMemory& memory) const {
  if (memory.age() == 0) return kNoTemperatures;
  const WeatherMemory::Features features = memory.Describe();
  const auto estimate = [&](const GeneralStages& stages) {
    const ByDepth<double> rough_c = Corrected(memory.Baseline(), *stages.trend, features, depths);
    return Corrected(rough_c, *stages.detail, features, depths);
  };
  const auto longer = std::ranges::lower_bound(general, memory.age(), {}, &GeneralStages::days);
  if (longer == general.end()) return estimate(general.back());
  if (longer == general.begin() || longer->days == memory.age()) return estimate(*longer);
  const GeneralStages& shorter = *std::prev(longer);
  const double share = HistoryShare(memory.age(), shorter.days, longer->days);
  ByDepth<double> blend_c = estimate(shorter);
  const ByDepth<double> longer_c = estimate(*longer);
  for (const size_t depth : depths)
    blend_c[depth] = std::lerp(blend_c[depth], longer_c[depth], share);
  return blend_c;
}

ByDepth<double> SoilStages::Anchored(size_t source, const Anchor& anchor, int lag,
                                     const ByDepth<double>& general_c) const {
  return Corrected(general_c, *probes[source], anchor.Describe(lag, general_c), depths);
}

std::vector<double> SoilStages::Errors(const ByDepth<double>& measured_c,
                                       const ByDepth<double>& expected_c) const {
  std::vector<double> errors;
  errors.reserve(depths.size());
  for (const size_t depth : depths) errors.push_back(measured_c[depth] - expected_c[depth]);
  return errors;
}

}  // namespace furrow
