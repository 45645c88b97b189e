#include "server/service/gate.h"

#include <google/protobuf/arena.h>
#include <spdlog/spdlog.h>

#include <thread>

#include "absl/cleanup/cleanup.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/limits.h"
#include "server/service/methods.h"
#include "server/service/request_scan.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> Handle(const Method& method, Call& call, std::string_view bytes) {
  RETURN_IF_ERROR(ScanRequest(*method.descriptor->input_type(), bytes));
  google::protobuf::Arena arena;
  google::protobuf::Message* request = method.request_prototype->New(&arena);
  google::protobuf::Message* response = method.response_prototype->New(&arena);
  if (!request->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return absl::InvalidArgumentError(Format(
        "the request is not a valid %s, or holds text that is not UTF-8", request->GetTypeName()));
  }
  RETURN_IF_ERROR(method.handler(call, *request, response));
  std::string reply = response->SerializeAsString();
  if (reply.size() > kMaxReplyBytes) {
    return absl::InvalidArgumentError(Format(
        "the reply would take %d bytes, and may take %d; split the request into several calls",
        reply.size(), kMaxReplyBytes));
  }
  return reply;
}

}  // namespace

Gate::Gate(const Registry& registry, Metrics& metrics)
    : metrics_(metrics),
      methods_(AllMethods(registry)),
      large_calls_(std::max(1U, std::thread::hardware_concurrency()), kMaxBytesInFlight) {}

std::chrono::steady_clock::duration Gate::Close(std::chrono::system_clock::time_point deadline) {
  open_ = false;
  return large_calls_.Drain(deadline);
}

absl::StatusOr<std::string> Gate::Admit(const Method& method, Call& call,
                                        std::string_view request) {
  if (!open_) return absl::UnavailableError("the service is loading its models, or stopping");
  const bool large = request.size() > kSmallRequestBytes;
  if (large) RETURN_IF_ERROR(large_calls_.Enter(request.size(), call.deadline));
  const absl::Cleanup leave = [&] {
    if (large) large_calls_.Leave(request.size());
  };
  if (std::chrono::system_clock::now() > call.deadline) {
    return absl::DeadlineExceededError("the deadline passed before the call was served");
  }
  try {
    return Handle(method, call, request);
  } catch (const std::exception& error) {
    spdlog::error("{} failed: {}", method.descriptor->name(), error.what());
    return absl::InternalError("the call failed inside the service; its log has the cause");
  }
}

absl::StatusOr<std::string> Gate::Serve(const Method& method, Call& call,
                                        std::string_view request) {
  const auto start = std::chrono::steady_clock::now();
  call.request_id = std::to_string(++calls_);
  absl::StatusOr<std::string> reply = Admit(method, call, request);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  metrics_.RecordCall(method.descriptor->name(), call.record, reply.status().code(),
                      elapsed.count());
  // Only the code: an error's message may hold a farm's position.
  if (spdlog::should_log(spdlog::level::debug)) {
    spdlog::debug("call {} from {}: {} {}, {} rows, {:.3f} ms", call.request_id, call.caller,
                  method.descriptor->name(), absl::StatusCodeToString(reply.status().code()),
                  call.record.rows, 1000 * elapsed.count());
  }
  return reply;
}

}  // namespace furrow
