#include "engine/tasks/soil_temperature/soil_temperature.h"

#include <cmath>
#include <optional>

#include "engine/data/status_macros.h"
#include "engine/tasks/compilable.h"
#include "engine/tasks/examples.h"
#include "engine/tasks/soil_temperature/direct.h"
#include "engine/tasks/soil_temperature/forecast.h"
#include "engine/tasks/soil_temperature/replay.h"
#include "engine/tasks/soil_temperature/screening.h"
#include "engine/tasks/soil_temperature/training.h"
#include "engine/tasks/soil_temperature/widths.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

namespace q = quantity;

constexpr const Quantity* kSiteInputs[] = {
    &q::kId,       &q::kLatitude,  &q::kLongitude,     &q::kResultsFrom,
    &q::kDepths,   &q::kThreshold, &q::kThresholdDays, &q::kSearchFrom,
    &q::kHoldDays, &q::kSurface,   &q::kForecastFrom};
constexpr const Quantity* kDayInputs[] = {
    &q::kDate,       &q::kAirTempMin, &q::kAirTempMax, &q::kAirTempMean, &q::kPrecipitation,
    &q::kSolar,      &q::kHumidity,   &q::kWindSpeed,  &q::kPressure,    &q::kSoilTemp5,
    &q::kSoilTemp10, &q::kSoilTemp20, &q::kSoilTemp50, &q::kSoilTemp100};
constexpr const Quantity* kUnreadInputs[] = {&q::kSolar, &q::kHumidity, &q::kWindSpeed,
                                             &q::kPressure};
constexpr const Quantity* kNeededColumns[] = {&q::kLatitude, &q::kDate};
constexpr const Quantity* kSiteResults[] = {
    &q::kReadyStatus, &q::kReadyDate, &q::kReadyDateEarliest, &q::kReadyDateLatest, &q::kReadyNow};
constexpr const Quantity* kDayResults[] = {&q::kDate,       &q::kSoilTemp5,  &q::kSoilTemp10,
                                           &q::kSoilTemp20, &q::kSoilTemp50, &q::kSoilTemp100};

// The model as it answers for one surface.
class SurfaceModel {
 public:
  SurfaceModel(const Fitted& fitted, const SoilStages& stages) {
    SetStages(stages);
    if (fitted.base() != nullptr) base_forecaster_.emplace(*fitted.base(), base_stages_, nullptr);
    forecaster_.emplace(fitted, stages_, base_forecaster_ ? &*base_forecaster_ : nullptr);
  }

  SurfaceModel(const SurfaceModel&) = delete;
  SurfaceModel& operator=(const SurfaceModel&) = delete;

  // They must be the same stages, though they may have been compiled since.
  void SetStages(const SoilStages& stages) {
    stages_ = base_stages_ = stages;
    base_stages_.site = {};
  }

  const SoilStages& base_stages() const { return base_stages_; }
  const Forecaster& forecaster() const { return *forecaster_; }

 private:
  SoilStages stages_;
  SoilStages base_stages_;
  std::optional<Forecaster> base_forecaster_;
  std::optional<Forecaster> forecaster_;
};

class SoilTemperatureEstimator : public SiteEstimator, public Compilable {
 public:
  SoilTemperatureEstimator(const Fitted& fitted, SoilStages stages, bool adapted)
      : fitted_(fitted),
        adapted_(adapted),
        stages_(std::move(stages)),
        general_(fitted, stages_),
        bare_(fitted, stages_.On(kBare)) {}

  void Compile(const artifact::Artifact& stored) override {
    // An adapted model's general stages are its base's.
    if (adapted_) {
      stages_.Compile(*fitted_.base(), stored.base().parameters());
    } else {
      stages_.Compile(fitted_, stored.parameters());
    }
    general_.SetStages(stages_);
    bare_.SetStages(stages_.On(kBare));
  }

  void Predict(const Rows& rows, Results& results) const override {
    AnswerEach(rows, results, [&](const Row& row, Answer& answer) {
      return ForecasterOf(row, answer).AnswerSite(row, answer);
    });
  }

  absl::StatusOr<SoilCourses> Continue(const Row& row, const Site& site, Date results_from,
                                       std::span<const Future> futures,
                                       Answer& answer) const override {
    return ForecasterOf(row, answer).Continue(row, site, results_from, futures, answer);
  }

  void EvaluateHeldOut(const Rows& rows, Trials& trials) const override {
    std::vector<Site> sites = ReadSites(rows);
    if (fitted_.base() == nullptr) {
      TrySoilTemperature(stages_, std::move(sites), trials);
      return;
    }
    // A broken probe must not set the width of the intervals.
    for (Site& site : sites) ScreenProbes(On(site.surface).base_stages(), site);
    TrySoilTemperature(stages_, sites, trials);
    for (const size_t depth : stages_.depths)
      trials.SetBreadth(kSoilTemps[depth]->name, ShareOfYear(sites, depth));
  }

  // A thaw with snow at first, a gap and one probe reading.
  Table Examples() const override {
    constexpr size_t kDays = 30;
    Table table(kDays);
    const ColumnRange* site = fitted_.Derived(kSiteLatitudes);
    for (size_t day = 0; day < kDays; ++day) {
      const double mean_c = -4 + 0.5 * day + 3 * std::sin(day);
      table.Edit<double>(q::kLatitude.name)[day] = site == nullptr ? 42 : site->min;
      table.Edit<std::string>(q::kDate.name)[day] =
          FormatDate(*ParseDate("2024-03-01") + std::chrono::days(day));
      if (day == 12) continue;
      table.Edit<double>(q::kAirTempMin.name)[day] = mean_c - 5;
      table.Edit<double>(q::kAirTempMax.name)[day] = mean_c + 6;
      if (stages_.site.reads_skew) table.Edit<double>(q::kAirTempMean.name)[day] = mean_c;
      table.Edit<double>(q::kPrecipitation.name)[day] = day % 4 == 0 ? 8 : 0;
    }
    table.Edit<double>(kSoilTemps[stages_.depths.front()]->name)[20] = 5;
    return table;
  }

 private:
  const SurfaceModel& On(std::string_view surface) const {
    return surface == kBare ? bare_ : general_;
  }

  const Forecaster& ForecasterOf(const Row& row, Answer& answer) const {
    const ColumnRange* surfaces = fitted_.Input(q::kSurface);
    if (surfaces == nullptr || surfaces->categories.empty()) {
      answer.WarnUnused(row, {&q::kSurface}, "the model was trained without it");
      return general_.forecaster();
    }
    // Of both, bare comes first.
    return On(answer.TextOr(row, q::kSurface, surfaces->categories.front())).forecaster();
  }

  const Fitted& fitted_;
  bool adapted_;
  SoilStages stages_;
  SurfaceModel general_;
  SurfaceModel bare_;
};

// Days within a week are nearly one row, so both are held back harder than their number suggests.
std::vector<LearnerChoice> SiteCandidates(size_t rows, size_t /*features*/) {
  return {{"linear", {{"lambda", std::to_string(1 + rows / 10)}}},
          {"linear", {{"lambda", std::to_string(1 + rows / 200)}}},
          {"network",
           {{"layers", "16"},
            {"members", "3"},
            {"steps", "2000"},
            {"weight_decay", "0.7"},
            {"huber", "2"}}}};
}

LearnerChoice UsualLearner() {
  // Probes fail without a flag, so large errors must not steer the fit.
  return {"network", {{"layers", "24"}, {"weight_decay", "0.2"}, {"huber", "1"}}};
}

constexpr TaskFamily kSites = {.name = task_name::kSoilTemperature,
                               .row_kind = RowKind::kSite,
                               .inputs = {kSiteInputs, kDayInputs},
                               .group = &q::kId};

struct SoilTemperatureTask : Task {
  using Task::Task;

  absl::Status Fit(const Fitting& fitting) const override { return FitSoilTemperature(fitting); }
  absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) const override {
    ASSIGN_OR_RETURN(SoilStages stages, SoilStages::Wire(fitted));
    return std::make_unique<SoilTemperatureEstimator>(fitted, std::move(stages), /*adapted=*/false);
  }
  std::vector<Condition> Conditions() const override { return SiteConditions(); }
  Learners DefaultLearners() const override { return {UsualLearner()}; }
  absl::Status CheckRow(const Row& row) const override { return ReadSite(row).status(); }
};

struct AdaptedSoilTemperatureTask : SoilTemperatureTask {
  using SoilTemperatureTask::SoilTemperatureTask;

  absl::Status Fit(const Fitting& fitting) const override { return AdaptSoilTemperature(fitting); }
  absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) const override {
    ASSIGN_OR_RETURN(SoilStages stages, SoilStages::WireAdapted(fitted));
    return std::make_unique<SoilTemperatureEstimator>(fitted, std::move(stages), /*adapted=*/true);
  }
  Learners DefaultLearners() const override { return {UsualLearner(), SiteCandidates}; }
};

struct DirectSoilTemperatureTask : Task {
  using Task::Task;

  absl::Status Fit(const Fitting& fitting) const override { return FitSameDay(fitting); }
  absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) const override {
    return WireSameDay(fitted);
  }
  std::vector<Condition> Conditions() const override { return {kSameDay}; }
  absl::Status CheckRow(const Row& row) const override { return ReadSite(row).status(); }
};

}  // namespace

constexpr SoilTemperatureTask kSoilTemperatureSet(kSites,
                                                  {.feature_set = "soil-temperature/3",
                                                   .superseded_feature_set = "soil-temperature/1",
                                                   .unread_inputs = kUnreadInputs,
                                                   .results = {kSiteResults, kDayResults},
                                                   .targets = kSoilTemps,
                                                   .needed_columns = kNeededColumns});
const Task& kSoilTemperatureTask = kSoilTemperatureSet;

constexpr AdaptedSoilTemperatureTask kAdaptedSoilTemperatureSet(
    kSites, {.feature_set = "soil-temperature/4",
             .superseded_feature_set = "soil-temperature/2",
             .start = Start::kBuiltin,
             .unread_inputs = kUnreadInputs,
             .results = {kSiteResults, kDayResults},
             .targets = kSoilTemps,
             .needed_columns = kNeededColumns});
const Task& kAdaptedSoilTemperatureTask = kAdaptedSoilTemperatureSet;

constexpr DirectSoilTemperatureTask kDirectSoilTemperatureSet(
    kSites, {.feature_set = "soil-temperature-direct/1",
             .approach = Approach::kDirect,
             .results = {kSiteResults, kDayResults},
             .targets = kSoilTemps,
             .needed_columns = kNeededColumns});
const Task& kDirectSoilTemperatureTask = kDirectSoilTemperatureSet;

}  // namespace furrow
