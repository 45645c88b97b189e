#include "server/grpc/gate_service.h"

#include <grpc/grpc.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "engine/data/text.h"
#include "server/grpc/reflection.h"

namespace furrow {
namespace {

using grpc::ByteBuffer;
using grpc::internal::RpcServiceMethod;

// A status of over about 8 KB would reach the client as RESOURCE_EXHAUSTED, and each byte outside
// ASCII takes three.
constexpr size_t kMaxStatusBytes = 2000;

Call CallOf(const grpc::ServerContext& context, const Method& method) {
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
             .caller_has_gone = [&context] { return context.IsCancelled(); }}};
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

grpc::Status Serve(Gate& gate, const Method& method, grpc::ServerContext& context,
                   const ByteBuffer& request, ByteBuffer* response) {
  grpc::Slice bytes;
  if (!request.DumpToSingleSlice(&bytes).ok())
    return {grpc::INVALID_ARGUMENT, "there is no request"};
  Call call = CallOf(context, method);
  const absl::StatusOr<std::string> reply = gate.Serve(method, call, View(bytes));
  if (reply.ok()) *response = ToBuffer(*reply);
  return Finish(call, reply.status(), context);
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
    Call call = CallOf(*context, method);
    GrpcChannel channel(*context, *stream);
    return Finish(call, gate.ServeStream(method, call, channel), *context);
  };
  return new RpcServiceMethod(path, RpcServiceMethod::BIDI_STREAMING, new Handler(serve, service));
}

RpcServiceMethod* NewUnary(const char* path, Gate& gate, const Method& method,
                           GateService* service) {
  using Handler = grpc::internal::RpcMethodHandler<GateService, ByteBuffer, ByteBuffer>;
  const auto serve = [&gate, &method](GateService* /*service*/, grpc::ServerContext* context,
                                      const ByteBuffer* request, ByteBuffer* response) {
    return Serve(gate, method, *context, *request, response);
  };
  return new RpcServiceMethod(path, RpcServiceMethod::NORMAL_RPC, new Handler(serve, service));
}

}  // namespace

GateService::GateService(Gate& gate) : reflection_(ReflectionMethods(names_)) {
  for (const Method& method : gate.methods()) Add(gate, method);
  for (const Method& method : reflection_) Add(gate, method);
}

// This is what generated services do, with bytes in place of messages.
void GateService::Add(Gate& gate, const Method& method) {
  const std::string& name = *names_.insert(method.descriptor->service()->full_name()).first;
  const std::string& path = paths_.emplace_back(Format("/%s/%s", name, method.descriptor->name()));
  AddMethod((method.stream_handler ? NewStreaming : NewUnary)(path.c_str(), gate, method, this));
}

}  // namespace furrow
