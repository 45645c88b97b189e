#pragma once

#include <string>
#include <vector>

#include <algorithm>
#include "engine/tasks/fitted.h"
#include "engine/tasks/locality.h"
#include "engine/tasks/soil_temperature/anchor.h"
#include "engine/tasks/soil_temperature/bare_soil.h"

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
  ColumnNetwork form;  // of both; null until they are compiled, or if they have none
};

inline std::string ProbeStageName(size_t depth, bool on_bare) {
  return (on_bare ? "bare/probe/" : "probe/") + std::string(kSoilTemps[depth]->name);
}

// How one site's soil departs from the general estimate. Each depth that was read has a trend, in
// a few features whose weights a month can begin to tell. The depths that were read for
// years share a stage for the detail, in the weather's features.
struct SiteStages {
  using TrendFeatures = std::array<double, 5>;

  static constexpr std::string_view kDetailName = "site/detail";
  static constexpr std::string_view kSkewName = "site/skew";  // a derived range, if it is read
  static std::string TrendName(size_t depth) {
    return "site/" + std::string(kSoilTemps[depth]->name);
  }

  // Each is scaled so that its weight is expected to be of the same size as the others'.
  static const std::vector<std::string>& TrendFeatureNames();
  static TrendFeatures Describe(int day_of_year, const ByDepth<double>& general_c);

  ByDepth<const Stage*> trends{};
  const Stage* detail = nullptr;
  std::vector<size_t> detail_depths;
  bool reads_skew = false;  // whether most of the site's days had a measured mean
};

// The ranges of the sites of a model that is their own.
inline constexpr std::string_view kSiteLatitudes = "site_latitude";

inline constexpr std::string_view kSiteLongitudes = "site_longitude";

inline Locality LocalityOf(const Fitted& fitted) {
  return {fitted.Derived(kSiteLatitudes), fitted.Derived(kSiteLongitudes)};
}

std::vector<std::string> DepthNames(std::span<const size_t> depths);

// A soil temperature model's stages. Every stage has one output for each depth that the model was
// trained on; the other depths come out absent.
struct SoilStages {
  std::vector<size_t> depths;
  std::vector<GeneralStages> general;  // by rising history; at least one
  ByDepth<const Stage*> probes{};      // by the depth that was read; null if never read in training
  BareStages bare;
  bool on_bare = false;  // whether those stages apply
  SiteStages site;       // none unless the model is adapted

  static absl::StatusOr<SoilStages> Wire(const Fitted& fitted);

  // The base's stages with the model's own for the site.
  static absl::StatusOr<SoilStages> WireAdapted(const Fitted& fitted);

  // Gives the stages that every day meets their serving forms. `fitted` holds them, and was loaded
  // from `stored`.
  void Compile(const Fitted& fitted, const artifact::Parameters& stored);

  // The same stages, set to answer for that surface.
  SoilStages On(std::string_view surface) const;

  // Or the nearest that the model has.
  size_t SeedDepth() const { return depths[depths.size() > 1 && depths[1] == kSeedDepth ? 1 : 0]; }

  // Whether the depth's errors were measured on bare soil, and so have widths of their own.
  bool HasBareWidths(size_t depth) const {
    return on_bare && std::ranges::count(bare.measured_depths, depth) > 0;
  }

  std::vector<std::string> OutputNames() const { return DepthNames(depths); }

  // Blends the two nearest lengths of history, so that estimates do not jump from one day to the
  // next, and adds the surface's and the site's departures. Absent at every depth while the memory
  // is empty.
  ByDepth<double> General(const WeatherMemory& memory) const;

  // The general estimates, corrected by the probe at `source`, which was read `lag` days before.
  ByDepth<double> Anchored(size_t source, const Anchor& anchor, int lag,
                           const ByDepth<double>& general_c) const;

  // Measured less expected at each trained depth: a training row's targets.
  std::vector<double> Errors(const ByDepth<double>& measured_c,
                             const ByDepth<double>& expected_c) const;
};

}  // namespace furrow
