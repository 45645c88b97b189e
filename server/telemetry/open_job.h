#pragma once

#include <span>

#include "engine/logs/token/job_stream.h"
#include "furrow/v1/telemetry_service.pb.h"
#include "server/metrics/metrics.h"
#include "server/rollouts/rollouts.h"
#include "server/telemetry/job_storage.h"

namespace furrow {

// What a replica's jobs share. All must outlive them.
struct FieldJobServices {
  const Registry& registry;
  Rollouts& rollouts;
  Metrics& metrics;
  FieldJobStorage storage;
  double alert_level_pct;  // for a job that names none
};

// The call that brings a log.
struct LogSender {
  std::string_view method;
  Allowance allowance;
  std::string caller;  // for a canary's share
};

// A job whose log is coming in, with the model that it is compared with. Not thread-safe.
class OpenFieldJob {
 public:
  // Begins a job, or resumes the one in the opening's token. May wait on the store.
  static absl::StatusOr<OpenFieldJob> Open(FieldJobServices& services, LogSender sender,
                                           const v1::LogOpening& opening);

  // Takes a chunk, unless it came before, which is then the result. Never waits on the store.
  absl::StatusOr<bool> Add(uint64_t sequence, std::span<const logs::Sample> samples, bool ends_job);

  // As if the job ended now, with its alert if it has.
  v1::JobSummary Summarize();

  // For a job that has ended: stores it if it has a dataset, and counts it if that is news. This
  // may be repeated, so that every reply that says `finished` can vouch for the row.
  absl::Status Settle(v1::JobSummary* summary);

  const logs::JobStream& stream() const { return stream_; }
  const VersionPtr& model() const { return model_; }

 private:
  OpenFieldJob(FieldJobServices& services, LogSender sender, logs::JobStream stream,
               VersionPtr model)
      : services_(&services),
        sender_(std::move(sender)),
        stream_(std::move(stream)),
        model_(std::move(model)) {}

  static absl::StatusOr<OpenFieldJob> Begin(FieldJobServices& services, LogSender sender,
                                            const v1::LogOpening& opening);
  static absl::StatusOr<OpenFieldJob> Resume(FieldJobServices& services, LogSender sender,
                                             const v1::LogOpening& opening);

  FieldJobServices* services_;
  LogSender sender_;
  logs::JobStream stream_;
  VersionPtr model_;
  bool just_ended_ = false;
};

}  // namespace furrow
