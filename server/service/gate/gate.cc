#include "server/service/gate/gate.h"

#include <google/protobuf/arena.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include "server/logging/call_ids.h"
#include "server/service/gate/bare_names.h"
#include "server/service/gate/request_scan.h"
#include "server/threads/cores.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> RunHandler(const Registry& registry, const Method& method, Call& call,
                                       std::string_view bytes, google::protobuf::Arena& arena) {
  if (method.wire_handler) return method.wire_handler(call, bytes);
  google::protobuf::Message* request = method.request_prototype->New(&arena);
  RETURN_IF_ERROR(ParseRequest(bytes, request));
  // A prediction names only its model, which the registry qualifies at less cost.
  if (!Predicts(method.work) && method.work != Work::kProbe)
    QualifyNames(registry, call.owner(), *request);
  return method.handler(call, *request);
}

absl::StatusOr<std::string> Handle(const Registry& registry, const Method& method, Call& call,
                                   std::string_view bytes, const Codec* codec) {
  // Holds the messages of a small call.
  alignas(8) std::array<char, 4096> first_block;
  google::protobuf::Arena arena(first_block.data(), first_block.size());
  std::string decoded;
  if (codec != nullptr) {
    ASSIGN_OR_RETURN(decoded, codec->decode(bytes));
    bytes = decoded;
  }
  ASSIGN_OR_RETURN(std::string reply, RunHandler(registry, method, call, bytes, arena));
  if (reply.size() > kMaxReplyBytes) {
    return absl::InvalidArgumentError(Format(
        "the reply would take %d bytes, and may take %d; split the request into several calls",
        reply.size(), kMaxReplyBytes));
  }
  if (codec != nullptr) {
    ASSIGN_OR_RETURN(reply, codec->encode(reply));
  }
  if (!call.take_room_for_reply(reply.size())) {
    return absl::ResourceExhaustedError(
        "too many large replies wait for their callers to read them; try again");
  }
  return reply;
}

template <typename Serve>
auto Guarded(const Method& method, const Serve& serve) -> decltype(serve()) {
  try {
    return serve();
  } catch (const std::exception& error) {
    spdlog::error("{} failed: {}", method.descriptor->name(), error.what());
    return absl::InternalError("the call failed inside the service; its log has the cause");
  }
}

absl::StatusOr<std::string> HandleInTurn(const Registry& registry, const Method& method, Call& call,
                                         std::string_view request, const Codec* codec) {
  if (call.turn.resource() != nullptr) {
    RETURN_IF_ERROR(call.turn.AwaitTurn(call.deadline));
    RETURN_IF_ERROR(call.CheckWanted());
  }
  if (std::chrono::system_clock::now() > call.deadline) return DeadlinePassed();
  return Guarded(method, [&] { return Handle(registry, method, call, request, codec); });
}

absl::StatusOr<std::string> HandleProbe(const Registry& registry, const Method& method, Call& call,
                                        size_t request_bytes, std::string_view request,
                                        const Codec* codec) {
  if (request_bytes <= kQuickRequestBytes) return Handle(registry, method, call, request, codec);
  return absl::InvalidArgumentError("a probe's request is empty");
}

PoolUse UseOf(const Resource& places) {
  return {std::min(places.held(), places.most()), places.most()};
}

}  // namespace

Gate::Gate(const Access& access, Store& store, Registry& registry, Rollouts& rollouts,
           Metrics& metrics, const ServiceLimits& limits, const LogOptions& logs)
    : access_(access),
      metrics_(metrics),
      admission_(limits, UsableCores()),
      service_{store,
               registry,
               {registry, rollouts, metrics, FieldJobStorage(store.datasets), logs.alert_level_pct},
               limits.queued_jobs},
      methods_(AllMethods(service_)),
      streams_(kStreamPatience),
      log_streams_(std::chrono::seconds(logs.idle_seconds)) {
  for (const Method& method : methods_) {
    if (method.work == Work::kPrediction) costs_.try_emplace(method.descriptor);
  }
}

void Gate::Open() {
  phase_ = Phase::kOpen;
  service_.ready = true;
}

std::chrono::steady_clock::duration Gate::Close(std::chrono::system_clock::time_point deadline) {
  phase_ = Phase::kClosing;
  streams_.Stop();
  // Their callers have their tokens, and go on at another replica.
  log_streams_.EndAll();
  return admission_.large_predictions.Drain(deadline);
}

Occupancy Gate::occupancy() const {
  return {.ready = service_.ready,
          .predictions = UseOf(admission_.predictions),
          .streams = UseOf(admission_.streams),
          .log_streams = UseOf(admission_.log_streams)};
}

absl::Status Gate::Admit(const Method& method, Call& call) const {
  if (method.work == Work::kProbe) return absl::OkStatus();
  ASSIGN_OR_RETURN(call.grant, access_.Authenticate(call.authorization));
  RETURN_IF_ERROR(call.grant->Check(method.scopes, method.descriptor->name()));
  if (phase_ == Phase::kLoading) return absl::UnavailableError("the service is loading its models");
  return absl::OkStatus();
}

absl::Status Gate::CheckNotClosing(Call& call) const {
  if (phase_ != Phase::kClosing) return absl::OkStatus();
  // A client with one connection would use up its retries here before that is closed.
  call.retry_after = std::chrono::seconds(1);
  return ServiceIsStopping();
}

absl::Status Gate::Begin(const Method& method, Call& call) {
  call.start_time = std::chrono::steady_clock::now();
  call.request_id = RequestId(call.offered_id);
  call.admission = &admission_;
  return Admit(method, call);
}

absl::Status Gate::TakeTickets(const Method& method, Call& call, size_t request_bytes) {
  call.request_bytes = request_bytes;
  const bool predicts = Predicts(method.work);
  const bool large = request_bytes > kSmallRequestBytes;
  if (large || method.work == Work::kConversion) RETURN_IF_ERROR(CheckNotClosing(call));
  ASSIGN_OR_RETURN(
      call.place, (predicts ? admission_.predictions : admission_.other_calls).Enter(call.owner()));

  Resource* turns = nullptr;
  if (method.work == Work::kConversion) {
    turns = &admission_.conversions;
  } else if (method.work == Work::kDecision) {
    turns = &admission_.decisions;
  } else if (predicts && request_bytes > kQuickRequestBytes) {
    turns = large ? &admission_.large_predictions : &admission_.small_predictions;
  } else if (large) {
    // It may wait on the store, so it takes no turn, but only memory.
    turns = &admission_.upload_bytes;
  }
  if (turns == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(call.turn, turns->Enter(call.owner(), request_bytes));
  return absl::OkStatus();
}

void Gate::End(const Method& method, Call& call, const absl::Status& status) {
  call.turn = {};
  call.place = {};
  const Trace trace = TraceOf(call.traceparent);
  LoggedCall logged;
  logged.request_id = call.request_id;
  logged.trace_id = trace.id;
  logged.method = method.descriptor->name();
  logged.caller = call.caller;
  if (call.grant) logged.token_name = call.grant->name;
  logged.seconds = Seconds(std::chrono::steady_clock::now() - call.start_time).count();
  metrics_.RecordCall(logged.method, call.record, status.code(), logged.seconds);
  log_.Write(logged, call.record, status.code(),
             !status.ok() || trace.sampled || method.work != Work::kPrediction);
}

std::optional<absl::StatusOr<std::string>> Gate::ServeAtOnce(const Method& method, Call& call,
                                                             size_t request_bytes,
                                                             std::string_view request) {
  if (method.work == Work::kProbe)
    return HandleProbe(service_.registry, method, call, request_bytes, request, nullptr);
  absl::Status admitted = Begin(method, call);
  if (admitted.ok()) admitted = TakeTickets(method, call, request_bytes);
  if (!admitted.ok()) {
    End(method, call, admitted);
    return admitted;
  }
  if (method.work != Work::kPrediction || request_bytes > kQuickRequestBytes) return std::nullopt;
  return ServeBriefly(method, call, request);
}

bool Gate::IsBrief(const Method& method, const Call& call) const {
  const auto cost = costs_.find(method.descriptor);
  return cost != costs_.end() && cost->second.IsBrief(call.request_bytes);
}

// Quick calls take no turn. Their cost is mostly fixed, and would say little of a larger one's.
absl::StatusOr<std::string> Gate::HandleAndTime(const Method& method, Call& call,
                                                std::string_view request) {
  const auto cost = call.turn.resource() == nullptr ? costs_.end() : costs_.find(method.descriptor);
  if (cost == costs_.end()) return HandleInTurn(service_.registry, method, call, request, nullptr);
  const std::chrono::nanoseconds before = ThreadCpuTime();
  auto reply = HandleInTurn(service_.registry, method, call, request, nullptr);
  cost->second.Record(request.size(), ThreadCpuTime() - before);
  return reply;
}

std::optional<absl::StatusOr<std::string>> Gate::ServeBriefly(const Method& method, Call& call,
                                                              std::string_view request) {
  call.leave_thread_by = std::chrono::steady_clock::now() + 4 * CallCost::kBrief;
  absl::StatusOr<std::string> reply = HandleAndTime(method, call, request);
  call.leave_thread_by.reset();
  if (absl::IsAborted(reply.status())) {
    call.record = {};
    return std::nullopt;
  }
  End(method, call, reply.status());
  return reply;
}

absl::StatusOr<std::string> Gate::Serve(const Method& method, Call& call, std::string_view request,
                                        const Codec* codec) {
  if (method.work == Work::kProbe)
    return HandleProbe(service_.registry, method, call, request.size(), request, codec);
  const auto serve = [&]() -> absl::StatusOr<std::string> {
    if (call.place.resource() == nullptr) {
      RETURN_IF_ERROR(Begin(method, call));
      RETURN_IF_ERROR(TakeTickets(method, call, request.size()));
    }
    if (codec == nullptr) return HandleAndTime(method, call, request);
    return HandleInTurn(service_.registry, method, call, request, codec);
  };
  absl::StatusOr<std::string> reply = serve();
  End(method, call, reply.status());
  return reply;
}

absl::Status Gate::Refuse(const Method& method, Call& call, const absl::Status& reason) {
  absl::Status status = Begin(method, call);
  status.Update(reason);
  End(method, call, status);
  return status;
}

absl::Status Gate::CheckStillGranted(const Call& call) const {
  ASSIGN_OR_RETURN(const auto grant, access_.Authenticate(call.authorization));
  if (*grant == *call.grant) return absl::OkStatus();
  return absl::UnavailableError("the token's rights have changed; open the stream again");
}

void Gate::RecheckStreams() {
  streams_.Recheck();
  log_streams_.Recheck();
}

OpenStreams& Gate::StreamsOf(const Method& method) {
  return method.work == Work::kLogStream ? log_streams_ : streams_;
}

absl::Status Gate::TakeStreamPlace(const Method& method, Call& call) {
  RETURN_IF_ERROR(Begin(method, call));
  RETURN_IF_ERROR(CheckNotClosing(call));
  Resource& places = method.work == Work::kLogStream ? admission_.log_streams : admission_.streams;
  ASSIGN_OR_RETURN(call.place, places.Enter(call.owner()));
  // Unlike calls, idle streams never end by themselves.
  if (call.place.from_reserve()) StreamsOf(method).DisplaceOneOf(places.LargestHolder());
  return absl::OkStatus();
}

absl::Status Gate::AdmitStream(const Method& method, Call& call) {
  absl::Status status = TakeStreamPlace(method, call);
  if (!status.ok()) End(method, call, status);
  return status;
}

absl::Status Gate::RunStream(const Method& method, Call& call, Channel& channel) {
  const std::unique_ptr<Stream> stream =
      StreamsOf(method).Open(channel, call.owner(), [&] { return CheckStillGranted(call); });
  stream->EditRequestsWith(
      std::bind_front(QualifyNames, std::cref(service_.registry), call.owner()));
  const absl::Status served = method.stream_handler(call, *stream);
  // glibc would keep what a large upload took, once for each thread that has read one.
  if (method.work == Work::kStream && stream->bytes_read() > kMaxRequestBytes) malloc_trim(0);
  absl::Status status = stream->BrokenBy();
  status.Update(channel.Fault());
  status.Update(served);
  return status;
}

absl::Status Gate::ServeStream(const Method& method, Call& call, Channel& channel) {
  if (call.place.resource() == nullptr) RETURN_IF_ERROR(AdmitStream(method, call));
  absl::Status status = Guarded(method, [&] { return RunStream(method, call, channel); });
  End(method, call, status);
  return status;
}

}  // namespace furrow
