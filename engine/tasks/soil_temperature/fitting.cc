#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/tasks/soil_temperature/replay.h"
#include "engine/tasks/soil_temperature/training.h"

namespace furrow {
namespace {

namespace q = quantity;

// Neighboring days are nearly alike, so a sample serves as well as all of them, and memory stays
// bounded however long the records are.
constexpr double kWholeHistoryRows = 120000;
constexpr double kFreshStarts = 6000;
constexpr size_t kFreshStartDays = 450;
constexpr double kProbeStarts = 5000;

// With no intercept a probe's correction fades to nothing as its reading ages.
const LearnerChoice kProbeLearner = {"linear", {{"intercept", "false"}, {"lambda", "10"}}};

Inputs DrawInputs(Random& random) {
  const double draw = random.Uniform();
  if (draw < 0.55) return Inputs::kAll;
  return draw < 0.85 ? Inputs::kNoRain : Inputs::kMeanOnly;
}

// One stage serves every length of history, so it must see them all, and short ones most densely.
TrainingSet GeneralSet(const std::vector<Site>& sites, const SoilStages& stages, Random& random) {
  const double measured_days = CountMeasuredDays(sites);
  TrainingSet set{WeatherMemory::FeatureNames(), stages.OutputNames()};
  for (const Site& site : sites) {
    const auto add = [&](size_t day, const WeatherMemory& memory) {
      set.Add(memory.Describe(), stages.Errors(site.days[day].readings_c, memory.Baseline()));
    };
    ReplayWeather(site, 0, site.days.size(), Inputs::kAll, [&](size_t day, const auto& memory) {
      if (random.Chance(kWholeHistoryRows / measured_days)) add(day, memory);
    });
    for (size_t start = 0; start < site.days.size(); ++start) {
      if (!random.Chance(kFreshStarts / measured_days)) continue;
      ReplayWeather(site, start, kFreshStartDays, DrawInputs(random),
                    [&](size_t day, const WeatherMemory& memory) {
                      if (random.Chance(0.03 + 4.0 / (memory.age() + 6))) add(day, memory);
                    });
    }
  }
  return set;
}

absl::Status FitProbes(const Fitting& fitting, const std::vector<Site>& sites,
                       const SoilStages& stages, Random& random) {
  ByDepth<TrainingSet> sets;
  sets.fill({Anchor::FeatureNames(), stages.OutputNames()});
  const double share = kProbeStarts / CountMeasuredDays(sites);
  for (const Site& site : sites) {
    ReplayProbes(site, stages, share, random, [&](const ProbeCase& one) {
      sets[one.source].Add(one.anchor.Describe(one.lag, one.general_c),
                           stages.Errors(one.measured_c, one.general_c));
    });
  }
  for (const size_t source : stages.depths) {
    // Depths that were never read together cannot be learned from one another.
    if (!sets[source].HasEveryOutput()) continue;
    RETURN_IF_ERROR(fitting.AddStage(ProbeStageName(source), sets[source], kProbeLearner).status());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FitSoilTemperature(const Fitting& fitting) {
  const std::vector<Site> sites = ReadSites(fitting.rows);
  SoilStages stages;
  for (size_t depth = 0; depth < kDepthCount; ++depth) {
    const std::string_view name = kSoilTemps[depth]->name;
    const ColumnRange range = ColumnRange::Of(name, fitting.rows.days.Get<double>(name));
    if (range.empty()) continue;
    stages.depths.push_back(depth);
    fitting.AddInput(range);
    fitting.AddTarget(range);
  }
  std::vector<double> latitudes;
  latitudes.reserve(sites.size());
  for (const Site& site : sites) latitudes.push_back(std::abs(site.latitude));
  fitting.AddInput(ColumnRange::Of(q::kLatitude.name, latitudes));
  for (const Quantity* input :
       {&q::kAirTempMin, &q::kAirTempMax, &q::kAirTempMean, &q::kPrecipitation}) {
    fitting.AddInput(*input);
  }

  Random random(fitting.control.seed);
  ASSIGN_OR_RETURN(const Stage general,
                   fitting.AddStage(kGeneralStage, GeneralSet(sites, stages, random)));
  stages.general = &general;
  return FitProbes(fitting, sites, stages, random);
}

}  // namespace furrow
