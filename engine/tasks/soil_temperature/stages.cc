#include "engine/tasks/soil_temperature/stages.h"

#include "engine/data/status_macros.h"
#include "engine/tasks/soil_temperature/general_block.h"
#include "furrow/artifact/artifact.pb.h"

#include <algorithm>
#include <cmath>
#include <numbers>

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

absl::Status WireProbes(const Fitted& fitted, const SoilStages& stages, bool on_bare,
                        ByDepth<const Stage*>& probes) {
  for (const size_t depth : stages.depths) {
    ASSIGN_OR_RETURN(probes[depth], fitted.FindStage(ProbeStageName(depth, on_bare),
                                                     Anchor::FeatureNames(), stages.OutputNames()));
  }
  return absl::OkStatus();
}

absl::Status WireBare(const Fitted& fitted, SoilStages& stages) {
  const ColumnRange* measured = fitted.Derived(BareStages::kMeasuredName);
  if (measured == nullptr) return absl::OkStatus();
  BareStages& bare = stages.bare;
  for (const size_t depth : stages.depths)
    (measured->Knows(kSoilTemps[depth]->name) ? bare.measured_depths : bare.carried_depths)
        .push_back(depth);
  if (bare.measured_depths.empty()) return absl::DataLossError("bare soil has no measured depth");
  ASSIGN_OR_RETURN(bare.measured,
                   fitted.RequireStage(BareStages::kMeasuredName, BareStages::FeatureNames(),
                                       DepthNames(bare.measured_depths)));
  ASSIGN_OR_RETURN(bare.carried,
                   fitted.FindStage(BareStages::kCarriedName, WeatherMemory::FeatureNames(),
                                    DepthNames(bare.carried_depths)));
  return WireProbes(fitted, stages, /*on_bare=*/true, bare.probes);
}

ColumnNetwork CompileSum(const Fitted& fitted, const artifact::Parameters& stored,
                         std::initializer_list<const Stage*> stages) {
  std::vector<const artifact::Stage*> sources;
  for (const Stage* stage : stages) {
    if (stage == nullptr) return nullptr;
    sources.push_back(&stored.stages(static_cast<int>(stage - fitted.stages().data())));
  }
  std::vector<double> ranges;
  for (const std::string& output : (*stages.begin())->outputs()) {
    const ColumnRange* target = fitted.Target(output);
    ranges.push_back(target->max - target->min);
  }
  return CompileColumnNetwork(sources, ranges);
}

}  // namespace

const std::vector<std::string>& SiteStages::TrendFeatureNames() {
  static const std::vector<std::string> names = {"constant", "season_sine", "season_cosine",
                                                 "shallow_gradient", "deep_gradient"};
  return names;
}

// A soil that damps the weather more than most departs in step with the gradients.
SiteStages::TrendFeatures SiteStages::Describe(int day_of_year, const ByDepth<double>& general_c) {
  const double angle = 2 * std::numbers::pi * day_of_year / 365;
  const auto [at_5, at_10, at_20, at_50, at_100] = general_c;
  return {1, 0.7 * std::sin(angle), 0.7 * std::cos(angle), (at_5 - at_20) / 2,
          (at_20 - at_100) / 6};
}

absl::StatusOr<SoilStages> SoilStages::Wire(const Fitted& fitted) {
  SoilStages stages;
  for (size_t depth = 0; depth < kDepthCount; ++depth) {
    if (fitted.Target(kSoilTemps[depth]->name) != nullptr) stages.depths.push_back(depth);
  }
  if (stages.depths.empty()) return absl::DataLossError("the model predicts no depth");
  const std::vector<std::string> outputs = stages.OutputNames();
  const std::vector<std::string>& features = WeatherMemory::FeatureNames();
  for (const int days : kStageHistories) {
    GeneralStages general{days};
    ASSIGN_OR_RETURN(general.trend,
                     fitted.FindStage(GeneralStageName(days, "trend"), features, outputs));
    if (general.trend == nullptr) continue;
    ASSIGN_OR_RETURN(general.detail,
                     fitted.RequireStage(GeneralStageName(days, "detail"), features, outputs));
    stages.general.push_back(general);
  }
  if (stages.general.empty()) return absl::DataLossError("the model has no general stage");
  RETURN_IF_ERROR(WireProbes(fitted, stages, /*on_bare=*/false, stages.probes));
  RETURN_IF_ERROR(WireBare(fitted, stages));
  return stages;
}

void SoilStages::Compile(const Fitted& fitted, const artifact::Parameters& stored) {
  for (GeneralStages& one : general) one.form = CompileSum(fitted, stored, {one.trend, one.detail});
  bare.measured_form = CompileSum(fitted, stored, {bare.measured});
  bare.carried_form = CompileSum(fitted, stored, {bare.carried});
}

SoilStages SoilStages::On(std::string_view surface) const {
  SoilStages stages = *this;
  stages.on_bare = surface == kBare && bare.measured != nullptr;
  for (const size_t depth : depths) {
    if (stages.on_bare && bare.probes[depth] != nullptr) stages.probes[depth] = bare.probes[depth];
  }
  return stages;
}

absl::StatusOr<SoilStages> SoilStages::WireAdapted(const Fitted& fitted) {
  if (fitted.base() == nullptr) return absl::DataLossError("the model has no base");
  ASSIGN_OR_RETURN(SoilStages stages, Wire(*fitted.base()));
  SiteStages& site = stages.site;
  site.reads_skew = fitted.Derived(SiteStages::kSkewName) != nullptr;
  const ColumnRange* detailed = fitted.Derived(SiteStages::kDetailName);
  for (const size_t depth : stages.depths) {
    ASSIGN_OR_RETURN(site.trends[depth],
                     fitted.FindStage(SiteStages::TrendName(depth), SiteStages::TrendFeatureNames(),
                                      DepthNames({&depth, 1})));
    if (detailed != nullptr && detailed->Knows(kSoilTemps[depth]->name))
      site.detail_depths.push_back(depth);
  }
  ASSIGN_OR_RETURN(site.detail,
                   fitted.FindStage(SiteStages::kDetailName, WeatherMemory::SiteFeatureNames(),
                                    DepthNames(site.detail_depths)));
  return stages;
}

std::vector<std::string> DepthNames(std::span<const size_t> depths) {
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
  GeneralBlock block(*this);
  block.Add(memory);
  block.Finish();
  return block.GeneralC(0);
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
