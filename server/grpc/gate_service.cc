#include "server/grpc/gate_service.h"

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "engine/data/text.h"

namespace furrow {
namespace {

using grpc::ByteBuffer;
using grpc::internal::RpcServiceMethod;

// A status of over about 8 KB would reach the client as RESOURCE_EXHAUSTED, and each byte outside
// ASCII takes three.
constexpr size_t kMaxStatusBytes = 2000;

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message().substr(0, kMaxStatusBytes))};
}

Call CallOf(const grpc::ServerContext& context) {
  Call call{.caller = context.peer(), .deadline = context.deadline()};
  if (call.caller == "unknown") call.caller = "in-process";  // which has no address
  const auto& headers = context.client_metadata();
  if (const auto name = headers.find(kActorHeader); name != headers.end()) {
    call.claimed_name.assign(name->second.begin(), name->second.end());
  }
  return call;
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
  Call call = CallOf(context);
  const absl::StatusOr<std::string> reply = gate.Serve(method, call, View(bytes));
  if (reply.ok()) *response = ToBuffer(*reply);
  return ToGrpc(reply.status());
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
  void Break() override { context_.TryCancel(); }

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
    Call call = CallOf(*context);
    GrpcChannel channel(*context, *stream);
    return ToGrpc(gate.ServeStream(method, call, channel));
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

// This is what generated services do, with bytes in place of messages.
GateService::GateService(Gate& gate, const std::string& name) {
  for (const Method& method : gate.methods()) {
    if (method.descriptor->service()->full_name() != name) continue;
    const std::string& path =
        paths_.emplace_back(Format("/%s/%s", name, method.descriptor->name()));
    AddMethod((method.stream_handler ? NewStreaming : NewUnary)(path.c_str(), gate, method, this));
  }
}

}  // namespace furrow
