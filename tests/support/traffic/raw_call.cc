#include "tests/support/traffic/raw_call.h"

#include <google/protobuf/text_format.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include <stdexcept>

namespace furrow {
namespace {

grpc::ByteBuffer Encode(const google::protobuf::Descriptor* type, const std::string& text) {
  const std::unique_ptr<google::protobuf::Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!google::protobuf::TextFormat::ParseFromString(text, message.get())) {
    throw std::runtime_error("cannot parse " + text);
  }
  const grpc::Slice bytes(message->SerializeAsString());
  return {&bytes, 1};
}

}  // namespace

RawReply CallRaw(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                 const std::string& request, const std::map<std::string, std::string>& headers) {
  const auto* described =
      google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(method);
  if (described == nullptr) throw std::runtime_error("there is no RPC " + method);
  const std::string path = "/" + described->service()->full_name() + "/" + described->name();
  grpc::ClientContext context;
  for (const auto& [name, value] : headers) context.AddMetadata(name, value);
  // On the wire, every kind of call is one that streams both ways.
  using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
  const std::unique_ptr<Stream> stream(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
  stream->WriteLast(Encode(described->input_type(), request), {});
  RawReply reply;
  grpc::Slice bytes;
  for (grpc::ByteBuffer buffer; stream->Read(&buffer) && buffer.DumpToSingleSlice(&bytes).ok();) {
    reply.bytes.append(bytes.begin(), bytes.end());
  }
  const grpc::Status status = stream->Finish();
  reply.status = {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  for (const auto& [name, value] : context.GetServerTrailingMetadata()) {
    if (name == "x-request-id") reply.request_id.assign(value.data(), value.size());
  }
  return reply;
}

}  // namespace furrow
