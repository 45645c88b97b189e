#include "server/metrics/metrics.h"

#include <prometheus/text_serializer.h>

#include "server/logging/log_queue.h"
#include "server/metrics/model_series.h"
#include "server/metrics/process_metrics.h"
#include "server/threads/cores.h"

namespace furrow {
namespace {

const Families::Buckets kStoreBuckets = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                         0.1,    0.25,  1,      2.5,   10};
const Families::Buckets kAttemptBuckets = {1, 3, 10, 30, 100, 300, 1000, 3600};

prometheus::Labels OperationOf(bool wrote) { return {{"operation", wrote ? "write" : "read"}}; }

std::vector<prometheus::MetricFamily> Describe(const Occupancy& now) {
  Families families;
  families.Gauge("furrow_ready", "1 unless the replica is starting or stopping.")
      .Add({})
      .Set(now.ready ? 1 : 0);
  families.Counter("furrow_dropped_log_lines_total", "Lines that standard error did not take.")
      .Add({})
      .Increment(LogQueue::Get().dropped());
  Families::Gauges& limits = families.Gauge("furrow_limit", "How many may be open at once.");
  const auto pool = [&](const char* name, const char* help, const char* of, PoolUse use) {
    families.Gauge(name, help).Add({}).Set(use.open);
    limits.Add({{"of", of}}).Set(use.limit);
  };
  pool("furrow_calls_in_flight", "Predictions running or waiting.", "calls", now.predictions);
  pool("furrow_streams", "Streams open, other than of logs.", "streams", now.streams);
  pool("furrow_log_streams", "Log streams open.", "log_streams", now.log_streams);
  return families.registry.Collect();
}

}  // namespace

struct Metrics::State : Families {
  explicit State(std::vector<std::string> listed_models)
      : by_model(*this, std::move(listed_models)) {}

  ModelSeries by_model;
  Gauges& models =
      Gauge("furrow_model_versions", "Model versions in memory that are serving, or were refused.");

  Gauges& store_up =
      Gauge("furrow_store_up", "1 if the store answered when it was last asked for changes.");
  Histograms& store_seconds =
      Histogram("furrow_store_duration_seconds", "Reads and transactions, with their waiting.");
  Counters& store_errors =
      Counter("furrow_store_errors_total", "Reads and transactions that the store failed.");

  Gauges& jobs = Gauge("furrow_jobs", "Training jobs in the store that have not ended.");
  Gauges& job_wait =
      Gauge("furrow_oldest_queued_job_age_seconds", "Since the oldest queued job was made.");
  Counters& attempts =
      Counter("furrow_job_attempts_total", "Attempts at jobs that have ended, by outcome.");
  Counters& fits =
      Counter("furrow_study_fits_total", "Attempts at studies' fits that have ended, by outcome.");
  prometheus::Histogram& attempt_seconds =
      Histogram("furrow_job_attempt_duration_seconds", "Attempts at jobs.")
          .Add({}, kAttemptBuckets);

  prometheus::Counter& log_samples =
      Counter("furrow_log_samples_total", "Samples of logs taken in.").Add({});
  Counters& log_jobs =
      Counter("furrow_log_jobs_total", "Logged jobs finished, by what became of their row.");
  Counters& log_corrections =
      Counter("furrow_log_corrections_total", "Corrections to finished jobs' logs, by kind.");
  Counters& log_faults =
      Counter("furrow_log_sensor_faults_total", "Finished jobs with a sensor fault, by code.");
  Counters& fuel_alerts =
      Counter("furrow_fuel_alerts_total", "Finished jobs that burned outside their interval.");

  Counters& fleet_samples = Counter("furrow_fleet_samples_total", "Fleets' samples, by outcome.");
  Counters& fleet_events = Counter("furrow_fleet_events_total", "Fleets' events, by type.");
  Gauges& fleet_pending =
      Gauge("furrow_fleet_pending_samples", "Samples in the store that no worker has taken yet.");
  Gauges& fleet_lag = Gauge("furrow_fleet_lag_seconds", "Since the oldest pending sample arrived.");

  Gauges& reload_ok =
      Gauge("furrow_reload_ok", "0 while the last good credentials stand in for bad ones.");
  Gauges& expiry = Gauge("furrow_tls_certificate_expiry_timestamp_seconds",
                         "When the certificate in use expires.");
};

Metrics::Metrics(std::vector<std::string> listed_models)
    : state_(std::make_unique<State>(std::move(listed_models))) {
  state_->Gauge("furrow_build_info", "The release, as a label.")
      .Add({{"version", FURROW_VERSION}})
      .Set(1);
  state_->Gauge("furrow_cpu_cores", "Cores that thread pools are sized for.")
      .Add({})
      .Set(UsableCores());
  // Prometheus sees no increase in a series whose first value is 1.
  for (const char* alert : {"fuel_high", "fuel_low", "fuel_lost"})
    state_->fuel_alerts.Add({{"alert", alert}});
  for (const char* outcome : {"succeeded", "failed", "retried", "handed_back", "lost"}) {
    state_->attempts.Add({{"outcome", outcome}});
  }
  for (const char* outcome : {"stored", "refused", "too_late", "damaged"}) {
    RecordFleetSamples(outcome, 0);
  }
  for (const bool wrote : {false, true}) state_->store_errors.Add(OperationOf(wrote));
}

Metrics::~Metrics() = default;

void Metrics::RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                         double seconds) {
  state_->by_model.RecordCall(method, call, code, seconds);
}

void Metrics::RecordAnswers(std::string_view method, const Version& model,
                            const AnswerCounts& answers) {
  state_->by_model.RecordAnswers(method, &model, answers);
}

void Metrics::SetModelCounts(VersionCounts counts) {
  state_->models.Add({{"state", "serving"}}).Set(counts.serving);
  state_->models.Add({{"state", "refused"}}).Set(counts.refused);
}

void Metrics::SetStoreUp(bool up) { state_->store_up.Add({}).Set(up ? 1 : 0); }

void Metrics::RecordStoreUse(const sql::Use& use) {
  state_->store_seconds.Add(OperationOf(use.wrote), kStoreBuckets).Observe(use.seconds);
  if (use.failed) state_->store_errors.Add(OperationOf(use.wrote)).Increment();
}

void Metrics::SetJobCounts(const JobCounts& counts) {
  state_->jobs.Add({{"state", "queued"}}).Set(counts.queued);
  state_->jobs.Add({{"state", "running"}}).Set(counts.running);
  state_->job_wait.Add({}).Set(counts.longest_wait_ms / 1000.0);
}

void Metrics::RecordAttempt(std::string_view outcome, double seconds) {
  state_->attempts.Add({{"outcome", std::string(outcome)}}).Increment();
  state_->attempt_seconds.Observe(seconds);
}

void Metrics::RecordFit(std::string_view outcome) {
  state_->fits.Add({{"outcome", std::string(outcome)}}).Increment();
}

void Metrics::RecordSamples(size_t count) { state_->log_samples.Increment(count); }

void Metrics::RecordJob(const JobEnding& job) {
  state_->log_jobs.Add({{"stored", job.stored.empty() ? "no_dataset" : job.stored}}).Increment();
  if (!job.alert.empty()) state_->fuel_alerts.Add({{"alert", job.alert}}).Increment();
  if (!job.sensor_fault.empty()) state_->log_faults.Add({{"code", job.sensor_fault}}).Increment();
  for (const auto& [kind, count] : job.corrections)
    state_->log_corrections.Add({{"kind", kind}}).Increment(count);
}

void Metrics::RecordFleetSamples(std::string_view outcome, size_t count) {
  state_->fleet_samples.Add({{"outcome", std::string(outcome)}}).Increment(count);
}

void Metrics::RecordFleetEvent(const std::string& type) {
  state_->fleet_events.Add({{"type", type}}).Increment();
}

void Metrics::SetFleetBacklog(int64_t samples, int64_t lag_ms) {
  state_->fleet_pending.Add({}).Set(samples);
  state_->fleet_lag.Add({}).Set(lag_ms / 1000.0);
}

void Metrics::SetReloadOk(const std::string& what, bool ok) {
  state_->reload_ok.Add({{"what", what}}).Set(ok ? 1 : 0);
}

void Metrics::SetCertificateExpiry(int64_t unix_s) { state_->expiry.Add({}).Set(unix_s); }

std::string Metrics::Scrape(const Occupancy& now) const {
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(state_->registry.Collect()) + serializer.Serialize(Describe(now)) +
         serializer.Serialize(ProcessMetrics());
}

}  // namespace furrow
