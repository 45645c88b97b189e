#include "engine/tasks/soil_temperature/soil_temperature.h"

#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/tasks/examples.h"
#include "engine/tasks/soil_temperature/forecast.h"
#include "engine/tasks/soil_temperature/training.h"

namespace furrow {
namespace {

namespace q = quantity;

constexpr const Quantity* kSiteInputs[] = {
    &q::kId,     &q::kLatitude,  &q::kLongitude,     &q::kResultsFrom,
    &q::kDepths, &q::kThreshold, &q::kThresholdDays, &q::kSearchFrom};
constexpr const Quantity* kDayInputs[] = {
    &q::kDate,       &q::kAirTempMin, &q::kAirTempMax, &q::kAirTempMean, &q::kPrecipitation,
    &q::kSolar,      &q::kHumidity,   &q::kWindSpeed,  &q::kPressure,    &q::kSoilTemp5,
    &q::kSoilTemp10, &q::kSoilTemp20, &q::kSoilTemp50, &q::kSoilTemp100};
constexpr const Quantity* kUnreadInputs[] = {&q::kSolar, &q::kHumidity, &q::kWindSpeed,
                                             &q::kPressure};
constexpr const Quantity* kSiteResults[] = {&q::kReadyStatus, &q::kReadyDate,
                                            &q::kReadyDateEarliest, &q::kReadyDateLatest};
constexpr const Quantity* kDayResults[] = {&q::kDate,       &q::kSoilTemp5,  &q::kSoilTemp10,
                                           &q::kSoilTemp20, &q::kSoilTemp50, &q::kSoilTemp100};

class SoilTemperatureEstimator : public Estimator {
 public:
  SoilTemperatureEstimator(const Fitted& fitted, SoilStages stages)
      : stages_(std::move(stages)), forecaster_(fitted, stages_) {}

  void Predict(const Rows& rows, Results& results) const override {
    AnswerEach(rows, results, [this](const Row& row, Answer& answer) {
      return forecaster_.AnswerSite(row, answer);
    });
  }

  void Try(const Rows& rows, Trials& trials) const override {
    TrySoilTemperature(stages_, rows, trials);
  }

  // A thaw with snow at first, a gap and one probe reading.
  Table Examples() const override {
    constexpr size_t kDays = 30;
    Table table(kDays);
    for (size_t day = 0; day < kDays; ++day) {
      const double mean_c = -4 + 0.5 * day + 3 * std::sin(day);
      table.Edit<double>(q::kLatitude.name)[day] = 42;
      table.Edit<std::string>(q::kDate.name)[day] =
          FormatDate(*ParseDate("2024-03-01") + std::chrono::days(day));
      if (day == 12) continue;
      table.Edit<double>(q::kAirTempMin.name)[day] = mean_c - 5;
      table.Edit<double>(q::kAirTempMax.name)[day] = mean_c + 6;
      table.Edit<double>(q::kPrecipitation.name)[day] = day % 4 == 0 ? 8 : 0;
    }
    table.Edit<double>(kSoilTemps[stages_.depths.front()]->name)[20] = 5;
    return table;
  }

 private:
  SoilStages stages_;
  Forecaster forecaster_;
};

absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) {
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
  for (const size_t depth : stages.depths) {
    ASSIGN_OR_RETURN(stages.probes[depth],
                     fitted.FindStage(ProbeStageName(depth), Anchor::FeatureNames(), outputs));
  }
  return std::make_unique<SoilTemperatureEstimator>(fitted, std::move(stages));
}

LearnerChoice DefaultLearner(size_t /*rows*/) {
  // Probes fail without a flag, so large errors must not steer the fit.
  return {"network", {{"layers", "24"}, {"weight_decay", "0.2"}, {"huber", "1"}}};
}

}  // namespace

const Task kSoilTemperatureTask = {
    .name = "soil-temperature",
    .feature_set = "soil-temperature/1",
    .inputs = {kSiteInputs, kDayInputs},
    .unread_inputs = kUnreadInputs,
    .results = {kSiteResults, kDayResults},
    .targets = kSoilTemps,
    .group = &q::kId,
    .default_learner = DefaultLearner,
    .check_row = [](const Row& row) { return ReadSite(row).status(); },
    .fit = FitSoilTemperature,
    .wire = Wire,
};

}  // namespace furrow
