#include "server/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <limits>
#include <mutex>
#include <set>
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

// A listed model gets a new version with each promotion, and its old series must go.
constexpr size_t kMostVersionsPerModel = 5;

// The series of one method and version. Those that every call touches are looked up once, since
// Family::Add takes a lock and hashes labels.
struct Series {
  Labels labels;
  Counter* calls;
  Counter* rows;
  prometheus::Histogram* seconds;
  uint64_t order;  // of creation

  std::mutex mutex;
  std::set<std::pair<Family<Counter>*, Counter*>> coded;  // guarded by mutex

  void CountCode(Family<Counter>& family, const std::string& code, size_t count) {
    Labels with_code = labels;
    with_code["code"] = code;
    Counter& counter = family.Add(with_code);
    counter.Increment(static_cast<double>(count));
    const std::lock_guard lock(mutex);
    coded.emplace(&family, &counter);
  }
};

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

  void Add(const Key& key) {
    const std::unique_lock lock(mutex);
    if (series.contains(key)) return;
    const auto& [method, model, version] = key;
    const auto first = series.lower_bound({method, model, 0});
    const auto last = series.upper_bound({method, model, std::numeric_limits<uint32_t>::max()});
    if (std::distance(first, last) == kMostVersionsPerModel) {
      Remove(std::ranges::min_element(first, last, {}, [](auto& one) { return one.second.order; }));
    }
    Series& made = series[key];
    made.labels = {{"method", method},
                   {"model", model},
                   {"version", version == 0 ? model : std::to_string(version)}};
    made.calls = &calls.Add(made.labels);
    made.rows = &rows.Add(made.labels);
    made.seconds = &seconds.Add(made.labels, kSecondsBuckets);
    made.order = ++series_made;
  }

  void Remove(std::map<Key, Series>::iterator place) {
    const Series& old = place->second;
    calls.Remove(old.calls);
    rows.Remove(old.rows);
    seconds.Remove(old.seconds);
    for (const auto& [family, counter] : old.coded) family->Remove(counter);
    series.erase(place);
  }

  Family<prometheus::Gauge>& Gauges(const std::string& name, const std::string& help) const {
    return prometheus::BuildGauge().Name(name).Help(help).Register(*registry);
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
  Family<prometheus::Gauge>& models = Gauges(
      "furrow_model_versions", "Model versions in memory that are serving, or were refused.");
  Family<prometheus::Gauge>& store_up =
      Gauges("furrow_store_up", "1 if the store answered when it was last asked for changes.");
  Family<Counter>& attempts =
      Counters("furrow_job_attempts_total", "Attempts at jobs that have ended, by outcome.");
  prometheus::Gauge& log_streams = Gauges("furrow_log_streams", "Log streams open.").Add({});
  Counter& log_samples = Counters("furrow_log_samples_total", "Samples of logs taken in.").Add({});
  Family<Counter>& log_jobs =
      Counters("furrow_log_jobs_total", "Logged jobs finished, by what became of their row.");
  Family<Counter>& log_corrections =
      Counters("furrow_log_corrections_total", "Corrections to finished jobs' logs, by kind.");
  Family<Counter>& log_faults =
      Counters("furrow_log_sensor_faults_total", "Finished jobs with a sensor fault, by code.");
  Family<Counter>& fuel_alerts =
      Counters("furrow_fuel_alerts_total", "Finished jobs that burned outside their interval.");
  // Held while a series is written to, since removing one leaves its pointers dangling.
  std::shared_mutex mutex;
  std::map<Key, Series> series;  // guarded by mutex, as is series_made
  uint64_t series_made = 0;
  std::unique_ptr<prometheus::Exposer> exposer;
};

Metrics::Metrics(std::vector<std::string> listed_models)
    : state_(new State{.listed_models = std::move(listed_models)}) {
  // Prometheus sees no increase in a series whose first value is 1.
  for (const char* alert : {"fuel_high", "fuel_low"}) state_->fuel_alerts.Add({{"alert", alert}});
}

Metrics::~Metrics() = default;

void Metrics::RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                         double seconds) {
  const State::Key key = state_->KeyOf(method, call.model.get());
  std::shared_lock lock(state_->mutex);
  auto found = state_->series.find(key);
  while (found == state_->series.end()) {
    lock.unlock();
    state_->Add(key);
    lock.lock();
    found = state_->series.find(key);
  }
  Series& series = found->second;
  series.calls->Increment();
  series.seconds->Observe(seconds);
  if (code != absl::StatusCode::kOk) {
    series.CountCode(state_->errors, absl::StatusCodeToString(code), 1);
    return;
  }
  series.rows->Increment(static_cast<double>(call.rows));
  for (const auto& [name, count] : call.warnings) series.CountCode(state_->warnings, name, count);
  for (const auto& [name, count] : call.row_errors) {
    series.CountCode(state_->row_errors, name, count);
  }
}

void Metrics::SetModelCounts(VersionCounts counts) {
  state_->models.Add({{"state", "serving"}}).Set(static_cast<double>(counts.serving));
  state_->models.Add({{"state", "refused"}}).Set(static_cast<double>(counts.refused));
}

void Metrics::SetStoreUp(bool up) { state_->store_up.Add({}).Set(up ? 1 : 0); }

void Metrics::RecordAttempt(std::string_view outcome) {
  state_->attempts.Add({{"outcome", std::string(outcome)}}).Increment();
}

void Metrics::AddLogStreams(int change) { state_->log_streams.Increment(change); }

void Metrics::RecordSamples(size_t count) {
  state_->log_samples.Increment(static_cast<double>(count));
}

void Metrics::RecordJob(const JobEnding& job) {
  state_->log_jobs.Add({{"stored", job.stored.empty() ? "no_dataset" : job.stored}}).Increment();
  if (!job.alert.empty()) state_->fuel_alerts.Add({{"alert", job.alert}}).Increment();
  if (!job.sensor_fault.empty()) state_->log_faults.Add({{"code", job.sensor_fault}}).Increment();
  for (const auto& [kind, count] : job.corrections) {
    state_->log_corrections.Add({{"kind", kind}}).Increment(static_cast<double>(count));
  }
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
