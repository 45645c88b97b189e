#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/access/access.h"
#include "server/service/gate/admission.h"
#include "server/service/gate/call_cost.h"
#include "server/service/gate/call_log.h"
#include "server/service/gate/codec.h"
#include "server/service/gate/service_limits.h"
#include "server/service/methods.h"
#include "server/telemetry/log_options.h"

namespace furrow {

// The one way in to the handlers, for every transport: it checks who calls, applies the limits, and
// counts and logs each call. Thread-safe.
class Gate {
 public:
  // The first five must outlive the gate.
  Gate(const Access& access, Store& store, Registry& registry, Rollouts& rollouts, Metrics& metrics,
       const ServiceLimits& limits, const LogOptions& logs);

  const std::vector<Method>& methods() const { return methods_; }

  // Until this, every call is UNAVAILABLE.
  void Open();

  // Only probes and the metrics hear of it.
  void GoUnready() { service_.ready = false; }

  // Ends the log streams, makes new streams and large calls UNAVAILABLE, and waits until `deadline`
  // for the large ones to finish. Returns how long ago the latest did. Small calls are served for
  // as long as a transport brings them.
  std::chrono::steady_clock::duration Close(std::chrono::system_clock::time_point deadline);

  // Whether the caller would get in now, for a transport that has yet to read the request.
  absl::Status Admit(const Method& method, Call& call) const;

  // For a thread that must not wait: answers a quick prediction or a probe, and refuses what is too
  // much. Otherwise it returns nullopt, and the call holds its place and waits in line. It is then
  // for Serve, on another thread, once `call.turn` has come. The request is needed only if it has
  // at most kQuickRequestBytes.
  std::optional<absl::StatusOr<std::string>> ServeAtOnce(const Method& method, Call& call,
                                                         size_t request_bytes,
                                                         std::string_view request);

  // Whether a call that waits in line is a prediction that is likely to be brief.
  bool IsBrief(const Method& method, const Call& call) const;

  // For a thread that must not wait, once the call's turn has come. If it needs to wait, or proves
  // not to be brief, this returns nullopt, and the call is for Serve on another thread.
  std::optional<absl::StatusOr<std::string>> ServeBriefly(const Method& method, Call& call,
                                                          std::string_view request);

  // Takes and gives messages in the codec's form, or without one in Protobuf's wire format.
  absl::StatusOr<std::string> Serve(const Method& method, Call& call, std::string_view request,
                                    const Codec* codec = nullptr);

  // Counts and logs a call that its transport could not take, and returns why it was not served.
  absl::Status Refuse(const Method& method, Call& call, const absl::Status& reason);

  // For a thread that must not wait: takes the stream's place, or refuses it.
  absl::Status AdmitStream(const Method& method, Call& call);

  // Admits the stream first, unless that has been done.
  absl::Status ServeStream(const Method& method, Call& call, Channel& channel);

  // Ends the streams whose token has been revoked or changed.
  void RecheckStreams();

  void ForgetRowKeys() { service_.jobs.storage.ForgetKeys(); }

  Admission& admission() { return admission_; }
  Occupancy occupancy() const;

 private:
  enum class Phase { kLoading, kOpen, kClosing };

  absl::Status Begin(const Method& method, Call& call);
  absl::Status TakeTickets(const Method& method, Call& call, size_t request_bytes);
  absl::StatusOr<std::string> HandleAndTime(const Method& method, Call& call,
                                            std::string_view request);
  // Gives back the call's tickets, and counts and logs it.
  void End(const Method& method, Call& call, const absl::Status& status);
  OpenStreams& StreamsOf(const Method& method);
  absl::Status TakeStreamPlace(const Method& method, Call& call);
  absl::Status RunStream(const Method& method, Call& call, Channel& channel);
  absl::Status CheckNotClosing(Call& call) const;
  absl::Status CheckStillGranted(const Call& call) const;

  const Access& access_;
  Metrics& metrics_;
  Admission admission_;
  ServiceContext service_;
  std::vector<Method> methods_;
  std::map<const google::protobuf::MethodDescriptor*, CallCost> costs_;  // of the predictions
  std::atomic<Phase> phase_ = Phase::kLoading;
  OpenStreams streams_;
  OpenStreams log_streams_;
  CallLog log_;
};

}  // namespace furrow
