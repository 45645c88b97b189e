#include "server/grpc/gate_service.h"

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/method_handler.h>

#include "engine/data/text.h"

namespace furrow {
namespace {

using grpc::ByteBuffer;

// A status of over about 8 KB would reach the client as RESOURCE_EXHAUSTED, and each byte outside
// ASCII takes three.
constexpr size_t kMaxStatusBytes = 2000;

grpc::Status Serve(Gate& gate, const Method& method, grpc::ServerContext& context,
                   const ByteBuffer& request, ByteBuffer* response) {
  grpc::Slice bytes;
  if (!request.DumpToSingleSlice(&bytes).ok())
    return {grpc::INVALID_ARGUMENT, "there is no request"};
  Call call{.caller = context.peer(), .deadline = context.deadline()};
  const absl::StatusOr<std::string> reply =
      gate.Serve(method, call, {reinterpret_cast<const char*>(bytes.begin()), bytes.size()});
  if (!reply.ok()) {
    return {static_cast<grpc::StatusCode>(reply.status().code()),
            std::string(reply.status().message().substr(0, kMaxStatusBytes))};
  }
  const grpc::Slice slice(*reply);
  *response = ByteBuffer(&slice, 1);
  return grpc::Status::OK;
}

}  // namespace

// This is what generated services do, with bytes in place of messages.
GateService::GateService(Gate& gate, const std::string& name) {
  using Handler = grpc::internal::RpcMethodHandler<GateService, ByteBuffer, ByteBuffer>;
  for (const Method& method : gate.methods()) {
    if (method.descriptor->service()->full_name() != name) continue;
    const std::string& path =
        paths_.emplace_back(Format("/%s/%s", name, method.descriptor->name()));
    const auto serve = [&gate, &method](GateService* /*service*/, grpc::ServerContext* context,
                                        const ByteBuffer* request, ByteBuffer* response) {
      return Serve(gate, method, *context, *request, response);
    };
    AddMethod(new grpc::internal::RpcServiceMethod(
        path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC, new Handler(serve, this)));
  }
}

}  // namespace furrow
