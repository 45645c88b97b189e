#include "server/service/gate.h"

#include <google/protobuf/arena.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include <thread>

#include "server/service/request_scan.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> Handle(const Method& method, Call& call, std::string_view bytes) {
  google::protobuf::Arena arena;
  google::protobuf::Message* request = method.request_prototype->New(&arena);
  google::protobuf::Message* response = method.response_prototype->New(&arena);
  RETURN_IF_ERROR(ParseRequest(bytes, request));
  RETURN_IF_ERROR(method.handler(call, *request, response));
  std::string reply = response->SerializeAsString();
  if (reply.size() > kMaxReplyBytes) {
    return absl::InvalidArgumentError(Format(
        "the reply would take %d bytes, and may take %d; split the request into several calls",
        reply.size(), kMaxReplyBytes));
  }
  return reply;
}

absl::Status Guarded(const Method& method, const std::function<absl::Status()>& serve) {
  try {
    return serve();
  } catch (const std::exception& error) {
    spdlog::error("{} failed: {}", method.descriptor->name(), error.what());
    return absl::InternalError("the call failed inside the service; its log has the cause");
  }
}

}  // namespace

Gate::Gate(Store& store, Registry& registry, Metrics& metrics, const LogOptions& logs)
    : metrics_(metrics),
      backstage_{store,
                 registry,
                 {registry, metrics, JobStorage(store.datasets), logs.alert_level_pct},
                 LargeCalls(std::max(1U, std::thread::hardware_concurrency() / 2),
                            kMaxChunkBytesInFlight)},
      methods_(AllMethods(backstage_)),
      large_calls_(std::max(1U, std::thread::hardware_concurrency()), kMaxBytesInFlight),
      streams_(kMaxStreams, kStreamPatience),
      log_streams_(kMaxLogStreams, std::chrono::seconds(logs.idle_seconds)) {}

std::chrono::steady_clock::duration Gate::Close(std::chrono::system_clock::time_point deadline) {
  open_ = false;
  streams_.Stop();
  // Their callers have their tokens, and go on at another replica.
  log_streams_.Stop();
  log_streams_.BreakStalled({});
  return large_calls_.Drain(deadline);
}

absl::Status Gate::Pass(const Method& method, Call& call,
                        const std::function<absl::Status()>& serve) {
  const auto start = std::chrono::steady_clock::now();
  call.request_id = std::to_string(++calls_);
  absl::Status status =
      open_ ? Guarded(method, serve)
            : absl::UnavailableError("the service is loading its models, or stopping");
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  metrics_.RecordCall(method.descriptor->name(), call.record, status.code(), elapsed.count());
  // Only the code: an error's message may hold a farm's position.
  if (spdlog::should_log(spdlog::level::debug)) {
    spdlog::debug("call {} from {}: {} {}, {} rows, {:.3f} ms", call.request_id, call.caller,
                  method.descriptor->name(), absl::StatusCodeToString(status.code()),
                  call.record.rows, 1000 * elapsed.count());
  }
  return status;
}

absl::StatusOr<std::string> Gate::Serve(const Method& method, Call& call,
                                        std::string_view request) {
  std::string reply;
  RETURN_IF_ERROR(Pass(method, call, [&]() -> absl::Status {
    LargeCalls::Turn turn;
    if (request.size() > kSmallRequestBytes) {
      ASSIGN_OR_RETURN(turn, large_calls_.Enter(request.size(), call.deadline));
    }
    if (std::chrono::system_clock::now() > call.deadline) {
      return absl::DeadlineExceededError("the deadline passed before the call was served");
    }
    ASSIGN_OR_RETURN(reply, Handle(method, call, request));
    return absl::OkStatus();
  }));
  return reply;
}

absl::Status Gate::ServeStream(const Method& method, Call& call, Channel& channel) {
  return Pass(method, call, [&]() -> absl::Status {
    OpenStreams& streams = method.carries_logs ? log_streams_ : streams_;
    ASSIGN_OR_RETURN(const std::unique_ptr<Stream> stream, streams.Open(channel));
    absl::Status status = method.stream_handler(call, *stream);
    // glibc would keep what a large upload took, once for each thread that has read one.
    if (!method.carries_logs && stream->bytes_read() > kMaxRequestBytes) malloc_trim(0);
    return status;
  });
}

}  // namespace furrow
