#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "server/service/methods.h"
#include "server/telemetry/log_options.h"

namespace furrow {

// The one way in to the handlers, for every transport: it applies the limits, and counts and logs
// each call. Thread-safe.
class Gate {
 public:
  // All must outlive the gate.
  Gate(Store& store, Registry& registry, Metrics& metrics, const LogOptions& logs);

  const std::vector<Method>& methods() const { return methods_; }

  // Until this, every call is UNAVAILABLE.
  void Open() { open_ = true; }

  // Makes new calls UNAVAILABLE again, and waits until `deadline` for the large ones to finish.
  // Returns how long ago the latest did.
  std::chrono::steady_clock::duration Close(std::chrono::system_clock::time_point deadline);

  // Takes and gives messages in Protobuf's wire format.
  absl::StatusOr<std::string> Serve(const Method& method, Call& call, std::string_view request);

  absl::Status ServeStream(const Method& method, Call& call, Channel& channel);

 private:
  absl::Status Pass(const Method& method, Call& call, const std::function<absl::Status()>& serve);

  Metrics& metrics_;
  Backstage backstage_;
  std::vector<Method> methods_;
  std::atomic<bool> open_ = false;
  LargeCalls large_calls_;
  OpenStreams streams_;
  OpenStreams log_streams_;
  std::atomic<uint64_t> calls_ = 0;
};

}  // namespace furrow
