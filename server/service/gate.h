#pragma once

#include <google/protobuf/message.h>

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "server/service/call.h"
#include "server/service/large_calls.h"

namespace furrow {

// An RPC and its handler.
struct Method {
  const google::protobuf::MethodDescriptor* descriptor;
  const google::protobuf::Message* request_prototype;
  const google::protobuf::Message* response_prototype;
  std::function<absl::Status(Call&, const google::protobuf::Message&, google::protobuf::Message*)>
      handler;
};

// The one way in to the handlers, for every transport: it applies the limits, and counts and logs
// each call. Thread-safe.
class Gate {
 public:
  // Both must outlive the gate.
  Gate(const Registry& registry, Metrics& metrics);

  const std::vector<Method>& methods() const { return methods_; }

  // Until this, every call is UNAVAILABLE.
  void Open() { open_ = true; }

  // Makes new calls UNAVAILABLE again, and waits until `deadline` for the large ones to finish.
  // Returns how long ago the latest did.
  std::chrono::steady_clock::duration Close(std::chrono::system_clock::time_point deadline);

  // Takes and gives messages in Protobuf's wire format.
  absl::StatusOr<std::string> Serve(const Method& method, Call& call, std::string_view request);

 private:
  absl::StatusOr<std::string> Admit(const Method& method, Call& call, std::string_view request);

  Metrics& metrics_;
  std::vector<Method> methods_;
  std::atomic<bool> open_ = false;
  LargeCalls large_calls_;
  std::atomic<uint64_t> calls_ = 0;
};

}  // namespace furrow
