#include "server/metrics/model_series.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/data/vocabulary.h"

namespace furrow {
namespace {

// From a one-row call to one that has waited its turn.
const Families::Buckets kSecondsBuckets = {0.00005, 0.0001, 0.00025, 0.0005, 0.001,
                                           0.0025,  0.005,  0.01,    0.025,  0.05,
                                           0.1,     0.25,   0.5,     1,      2.5};
const Families::Buckets kRatioBuckets = {0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 2};
const Families::Buckets kCelsiusBuckets = {0.25, 0.5, 1, 1.5, 2, 3, 5, 10};

// A listed model gets a new version with each promotion, and its old series must go.
constexpr size_t kMostVersionsPerModel = 5;

// A job that burned next to nothing would otherwise outweigh thousands in the mean.
constexpr double kMostErrorRatio = 10;

}  // namespace

ModelSeries::ModelSeries(Families& families, std::vector<std::string> listed_models)
    : listed_models_(std::move(listed_models)),
      calls_(families.Counter("furrow_calls_total", "Calls finished, failed ones included.")),
      errors_(families.Counter("furrow_errors_total", "Calls that failed, by status code.")),
      seconds_(families.Histogram("furrow_call_duration_seconds",
                                  "From a request's bytes to its reply's.")),
      rows_(families.Counter("furrow_rows_total", "Rows answered.")),
      rows_outside_(families.Counter("furrow_rows_outside_training_total",
                                     "Rows with an input outside the model's training range.")),
      row_errors_(families.Counter("furrow_row_errors_total",
                                   "Rows that got an error in a partial reply, by code.")),
      warnings_(families.Counter("furrow_warnings_total", "Warnings returned, by code.")),
      truths_(families.Counter("furrow_truths_total",
                               "Measured values that an estimate was checked against.")),
      covered_(families.Counter("furrow_truths_covered_total",
                                "Measured values inside their estimate's 90% interval.")),
      fuel_errors_(
          families.Histogram("furrow_fuel_error_ratio",
                             "The expected fuel's absolute error, over the measured fuel.")),
      soil_errors_(families.Histogram("furrow_soil_temperature_error_celsius",
                                      "An estimate's absolute error against a probe.")) {}

template <typename Metric, typename... Buckets>
Metric& ModelSeries::Series::Member(prometheus::Family<Metric>& family, prometheus::Labels more,
                                    const Buckets&... buckets) {
  more.insert(labels.begin(), labels.end());
  Metric& metric = family.Add(more, buckets...);
  const std::lock_guard lock(mutex);
  removers.try_emplace(&metric, [&family, &metric] { family.Remove(&metric); });
  return metric;
}

ModelSeries::Key ModelSeries::KeyOf(std::string_view method, const Version* model) const {
  if (model == nullptr) return Key(method, "none", 0);
  const bool named =
      model->source == Source::kBuiltin || std::ranges::count(listed_models_, model->name) > 0;
  return named ? Key(method, model->name, model->number) : Key(method, "custom", 0);
}

void ModelSeries::Add(const Key& key) {
  const std::unique_lock lock(mutex_);
  if (series_.contains(key)) return;
  const auto& [method, model, version] = key;
  const auto first = series_.lower_bound({method, model, 0});
  const auto last = series_.upper_bound({method, model, std::numeric_limits<uint32_t>::max()});
  if (std::distance(first, last) == kMostVersionsPerModel) {
    const auto oldest =
        std::ranges::min_element(first, last, {}, [](auto& one) { return one.second.order; });
    for (const auto& [metric, remove] : oldest->second.removers) remove();
    series_.erase(oldest);
  }
  Series& made = series_[key];
  made.labels = {{"method", method},
                 {"model", model},
                 {"version", version == 0 ? model : std::to_string(version)}};
  made.calls = &made.Member(calls_, {});
  made.rows = &made.Member(rows_, {});
  made.rows_outside = &made.Member(rows_outside_, {});
  made.seconds = &made.Member(seconds_, {}, kSecondsBuckets);
  made.order = ++made_;
}

ModelSeries::Series& ModelSeries::Find(const Key& key, std::shared_lock<std::shared_mutex>& lock) {
  auto found = series_.find(key);
  while (found == series_.end()) {
    lock.unlock();
    Add(key);
    lock.lock();
    found = series_.find(key);
  }
  return found->second;
}

void ModelSeries::Count(const AnswerCounts& answers, Series& series) {
  series.rows->Increment(static_cast<double>(answers.rows));
  series.rows_outside->Increment(static_cast<double>(answers.rows_outside_training));
  for (const auto& [code, count] : answers.warnings) {
    series.Member(warnings_, {{"code", code}}).Increment(static_cast<double>(count));
  }
  for (const auto& [code, count] : answers.row_errors) {
    series.Member(row_errors_, {{"code", code}}).Increment(static_cast<double>(count));
  }
  for (const auto& [name, measured, expected, row, day] : answers.truths) {
    const bool fuel = name == quantity::kFuel.name || name == quantity::kEnergy.name;
    const double error = std::abs(expected.value - measured) / (fuel ? measured : 1);
    if (!std::isfinite(error)) continue;  // one NaN would spoil a sum for good
    const prometheus::Labels target = {{"target", std::string(name)}};
    series.Member(truths_, target).Increment();
    series.Member(covered_, target)
        .Increment(measured >= expected.low && measured <= expected.high ? 1 : 0);
    if (fuel) {
      series.Member(fuel_errors_, target, kRatioBuckets).Observe(std::min(error, kMostErrorRatio));
    } else {
      series.Member(soil_errors_, target, kCelsiusBuckets).Observe(error);
    }
  }
}

void ModelSeries::RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                             double seconds) {
  std::shared_lock lock(mutex_);
  Series& series = Find(KeyOf(method, call.model.get()), lock);
  series.calls->Increment();
  series.seconds->Observe(seconds);
  if (code == absl::StatusCode::kOk) {
    Count(call, series);
  } else {
    series.Member(errors_, {{"code", absl::StatusCodeToString(code)}}).Increment();
  }
}

void ModelSeries::RecordAnswers(std::string_view method, const Version* model,
                                const AnswerCounts& answers) {
  std::shared_lock lock(mutex_);
  Count(answers, Find(KeyOf(method, model), lock));
}

}  // namespace furrow
