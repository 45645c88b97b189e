#include "server/grpc/gate_service.h"

#include <grpc/grpc.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "engine/data/text.h"
#include "server/grpc/reflection.h"
#include "server/service/limits.h"

namespace furrow {
namespace {

using grpc::ByteBuffer;
using grpc::internal::RpcServiceMethod;

// A status of over about 8 KB would reach the client as RESOURCE_EXHAUSTED, and each byte outside
// ASCII takes three.
constexpr size_t kMaxStatusBytes = 2000;

Call CallOf(const grpc::ServerContext& context, const Method& method,
            std::function<bool()> caller_has_gone) {
  const auto header = [&headers = context.client_metadata()](const char* name) {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view()
                                  : std::string_view(found->second.data(), found->second.size());
  };
  Call call{{.caller = context.peer(),
             .claimed_name = header(kActorHeader),
             .authorization = header(kAuthorizationHeader),
             .offered_id = header(kRequestIdHeader),
             .traceparent = header(kTraceHeader),
             .deadline = context.deadline(),
             .caller_has_gone = std::move(caller_has_gone)}};
  if (call.caller == "unknown") call.caller = "in-process";  // which has no address
  // Only a call that may change something needs the name.
  if (const auto peer = method.pool == Pool::kPredictions ? nullptr : context.auth_context()) {
    for (const grpc::string_ref& name : peer->GetPeerIdentity()) {
      if (call.certified_name.empty()) call.certified_name.assign(name.data(), name.size());
    }
  }
  return call;
}

// In trailers, since a client retries no call that has had headers of its own.
grpc::Status Finish(const Call& call, const absl::Status& status, grpc::ServerContext& context) {
  context.AddTrailingMetadata(kRequestIdHeader, call.request_id);
  if (call.retry_after.count() > 0) {
    context.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(call.retry_after.count()));
  }
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message().substr(0, kMaxStatusBytes))};
}

std::string_view View(const grpc::Slice& slice) {
  return {reinterpret_cast<const char*>(slice.begin()), slice.size()};
}

ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

using TwoWays = grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>;

class GrpcChannel final : public Channel {
 public:
  GrpcChannel(grpc::ServerContext& context, TwoWays& stream) : context_(context), stream_(stream) {}

  bool Read(std::string* message) override {
    ByteBuffer buffer;
    grpc::Slice bytes;
    if (!stream_.Read(&buffer) || !buffer.DumpToSingleSlice(&bytes).ok()) return false;
    *message = View(bytes);
    return true;
  }

  bool Write(const std::string& message) override { return stream_.Write(ToBuffer(message)); }
  bool IsBroken() const override { return context_.IsCancelled(); }

  // As TryCancel does, but with a status of our choosing.
  void Break(const absl::Status& reason) override {
    grpc_call_cancel_with_status(context_.c_call(), static_cast<grpc_status_code>(reason.code()),
                                 std::string(reason.message()).c_str(), nullptr);
  }

 private:
  grpc::ServerContext& context_;
  TwoWays& stream_;
};

// On the wire, a call that streams one way is one that streams both and sends a single message.
RpcServiceMethod* NewStreaming(const char* path, Gate& gate, const Method& method,
                               GateService* service) {
  using Handler = grpc::internal::BidiStreamingHandler<GateService, ByteBuffer, ByteBuffer>;
  const auto serve = [&gate, &method](GateService* /*service*/, grpc::ServerContext* context,
                                      TwoWays* stream) {
    Call call = CallOf(*context, method, [context] { return context->IsCancelled(); });
    GrpcChannel channel(*context, *stream);
    return Finish(call, gate.ServeStream(method, call, channel), *context);
  };
  return new RpcServiceMethod(path, RpcServiceMethod::BIDI_STREAMING, new Handler(serve, service));
}

}  // namespace

// A call with one request and one reply. It holds a thread only while the gate has it, where the
// synchronous API would keep one until the caller had read the reply. It deletes itself.
class GateService::UnaryCall {
 public:
  static void Await(GateService& service, int index, CallQueue& queue) {
    queue.IfOpen([&](grpc::ServerCompletionQueue* events) {
      auto* call = new UnaryCall(service, index, queue);
      call->context_.AsyncNotifyWhenDone(&call->done_);
      service.RequestAsyncUnary(index, &call->context_, &call->request_, &call->writer_, events,
                                events, &call->arrived_);
    });
  }

 private:
  UnaryCall(GateService& service, int index, CallQueue& queue)
      : service_(service), index_(index), queue_(queue) {}
  ~UnaryCall() { service_.unread_bytes_ -= reply_bytes_; }

  // gRPC's own quota leaves replies out.
  bool TakeRoomFor(size_t bytes) {
    if (bytes <= kSmallReplyBytes) return true;
    if (service_.unread_bytes_ + bytes > kMaxUnreadReplyBytes) return false;
    reply_bytes_ = bytes;
    service_.unread_bytes_ += bytes;
    return true;
  }

  void Serve() {
    queue_.KeepAThreadFree();
    Await(service_, index_, queue_);
    const Method& method = service_.gate_.methods()[index_];
    Call call = CallOf(context_, method, [this] { return events_left_ < 2; });
    call.take_room_for_reply = [this](size_t bytes) { return TakeRoomFor(bytes); };
    grpc::Slice bytes;
    absl::StatusOr<std::string> reply = absl::InvalidArgumentError("there is no request");
    if (request_.DumpToSingleSlice(&bytes).ok()) {
      request_.Clear();
      reply = service_.gate_.Serve(method, call, View(bytes));
    }
    writer_.Finish(reply.ok() ? ToBuffer(*reply) : ByteBuffer(),
                   Finish(call, reply.status(), context_), &done_);
  }

  GateService& service_;
  const int index_;
  CallQueue& queue_;
  grpc::ServerContext context_;
  ByteBuffer request_;
  size_t reply_bytes_ = 0;
  grpc::ServerAsyncResponseWriter<ByteBuffer> writer_{&context_};

  // A call that has arrived is done twice: when its reply is out, and when it ends or is cancelled.
  std::atomic<int> events_left_ = 2;
  CallQueue::Event arrived_ = [this](bool ok) { ok ? Serve() : delete this; };
  CallQueue::Event done_ = [this](bool /*ok*/) {
    if (--events_left_ == 0) delete this;
  };
};

GateService::GateService(Gate& gate) : gate_(gate), reflection_(ReflectionMethods(names_)) {
  for (const Method& method : gate.methods()) Add(method);
  for (const Method& method : reflection_) Add(method);
}

// This is what generated services do, with bytes in place of messages.
void GateService::Add(const Method& method) {
  const std::string& name = *names_.insert(method.descriptor->service()->full_name()).first;
  const std::string& path = paths_.emplace_back(Format("/%s/%s", name, method.descriptor->name()));
  if (method.stream_handler) {
    AddMethod(NewStreaming(path.c_str(), gate_, method, this));
    return;
  }
  auto* unary = new RpcServiceMethod(path.c_str(), RpcServiceMethod::NORMAL_RPC, nullptr);
  unary->SetServerApiType(RpcServiceMethod::ApiType::RAW);
  AddMethod(unary);
}

void GateService::TakeCalls(CallQueue& queue) {
  for (int index = 0; index < std::ssize(gate_.methods()); ++index) {
    if (!gate_.methods()[index].stream_handler) UnaryCall::Await(*this, index, queue);
  }
  queue.KeepAThreadFree();
}

}  // namespace furrow
