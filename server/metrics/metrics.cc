#include "server/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <tuple>

#include "engine/data/text.h"

namespace furrow {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Labels;

// From a one-row call to fifty years of soil temperature.
const prometheus::Histogram::BucketBoundaries kSecondsBuckets = {
    0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
    0.025,   0.05,   0.1,     0.25,   0.5,   1,      2.5};

// The series that every call touches, looked up once: Family::Add takes a lock and hashes labels.
struct Series {
  Labels labels;
  Counter* calls;
  Counter* rows;
  prometheus::Histogram* seconds;
};

void CountCode(Family<Counter>& family, Labels labels, const std::string& code, size_t count) {
  labels["code"] = code;
  family.Add(labels).Increment(static_cast<double>(count));
}

}  // namespace

struct Metrics::State {
  using Key = std::tuple<std::string, std::string, uint32_t>;  // method, model, version

  Family<Counter>& Counters(const std::string& name, const std::string& help) const {
    return prometheus::BuildCounter().Name(name).Help(help).Register(*registry);
  }

  Key KeyOf(std::string_view method, const Version* model) const {
    if (model == nullptr) return Key(method, "none", 0);
    const bool named =
        model->source == Source::kBuiltin || std::ranges::count(listed_models, model->name) > 0;
    return named ? Key(method, model->name, model->number) : Key(method, "custom", 0);
  }

  const Series& SeriesOf(const Key& key) {
    {
      const std::shared_lock lock(mutex);
      if (const auto found = series.find(key); found != series.end()) return found->second;
    }
    const auto& [method, model, version] = key;
    const Labels labels = {{"method", method},
                           {"model", model},
                           {"version", version == 0 ? model : std::to_string(version)}};
    const Series made{labels, &calls.Add(labels), &rows.Add(labels),
                      &seconds.Add(labels, kSecondsBuckets)};
    const std::unique_lock lock(mutex);
    return series.try_emplace(key, made).first->second;
  }

  std::vector<std::string> listed_models;
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  Family<Counter>& calls = Counters("furrow_calls_total", "Calls finished, failed ones included.");
  Family<Counter>& errors = Counters("furrow_errors_total", "Calls that failed, by status code.");
  Family<Counter>& rows = Counters("furrow_rows_total", "Rows answered.");
  Family<Counter>& row_errors =
      Counters("furrow_row_errors_total", "Rows that got an error in a partial reply, by code.");
  Family<Counter>& warnings = Counters("furrow_warnings_total", "Warnings returned, by code.");
  Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                               .Name("furrow_call_duration_seconds")
                                               .Help("From a request's bytes to its reply's.")
                                               .Register(*registry);
  Family<prometheus::Gauge>& models = prometheus::BuildGauge()
                                          .Name("furrow_model_versions")
                                          .Help("Model versions that are serving, or were refused.")
                                          .Register(*registry);
  std::shared_mutex mutex;
  std::map<Key, Series> series;  // guarded by mutex; entries are never removed
  std::unique_ptr<prometheus::Exposer> exposer;
};

Metrics::Metrics(std::vector<std::string> listed_models)
    : state_(new State{.listed_models = std::move(listed_models)}) {}

Metrics::~Metrics() = default;

void Metrics::RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                         double seconds) {
  const Series& series = state_->SeriesOf(state_->KeyOf(method, call.model.get()));
  series.calls->Increment();
  series.seconds->Observe(seconds);
  if (code != absl::StatusCode::kOk) {
    CountCode(state_->errors, series.labels, absl::StatusCodeToString(code), 1);
    return;
  }
  series.rows->Increment(static_cast<double>(call.rows));
  for (const auto& [name, count] : call.warnings)
    CountCode(state_->warnings, series.labels, name, count);
  for (const auto& [name, count] : call.row_errors) {
    CountCode(state_->row_errors, series.labels, name, count);
  }
}

void Metrics::SetModelCounts(size_t serving, size_t refused) {
  state_->models.Add({{"state", "serving"}}).Set(static_cast<double>(serving));
  state_->models.Add({{"state", "refused"}}).Set(static_cast<double>(refused));
}

absl::StatusOr<int> Metrics::Expose(const std::string& address) {
  try {
    state_->exposer = std::make_unique<prometheus::Exposer>(address);
  } catch (const std::exception&) {
    return absl::UnavailableError(Format(
        "cannot serve metrics on %s; is the port in use? --metrics chooses another", address));
  }
  state_->exposer->RegisterCollectable(state_->registry);
  return state_->exposer->GetListeningPorts().front();
}

std::string Metrics::Scrape() const {
  return prometheus::TextSerializer().Serialize(state_->registry->Collect());
}

}  // namespace furrow
