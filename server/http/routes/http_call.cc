#include "server/http/routes/http_call.h"

#include "server/logging/call_ids.h"

namespace furrow {

HttpCall::HttpCall(Gate& gate, HttpExchange& exchange, Target target)
    : gate_(gate),
      exchange_(exchange),
      target_(std::move(target)),
      request_id_(RequestId(request().Header(kRequestIdHeader))) {}

const Method& HttpCall::MethodNamed(std::string_view rpc) const {
  return *std::ranges::find_if(
      gate_.methods(), [rpc](const Method& method) { return method.descriptor->name() == rpc; });
}

Call HttpCall::NewCall() {
  return {{.caller = request().caller,
           .certified_name = request().certified_name,
           .claimed_name = request().Header(kActorHeader),
           .authorization = request().Header(kAuthorizationHeader),
           .offered_id = request_id_,
           .traceparent = request().Header(kTraceHeader),
           .take_room_for_reply = [this](size_t bytes) { return exchange_.TakeRoom(bytes); }}};
}

absl::StatusOr<std::string> HttpCall::ReadBody(const Method& method, size_t most_bytes) {
  Call call = NewCall();
  if (const absl::Status status = gate_.Admit(method, call); !status.ok()) {
    return Refuse(method, status);
  }
  exchange_.ChargeTo(gate_.admission().http_bodies, call.owner());
  absl::StatusOr<std::string> body = exchange_.ReadBody(most_bytes);
  return body.ok() ? std::move(body) : Refuse(method, body.status());
}

absl::Status HttpCall::Refuse(const Method& method, const absl::Status& reason) {
  Call call = NewCall();
  return gate_.Refuse(method, call, reason);
}

absl::StatusOr<std::string> HttpCall::Serve(const Method& method, std::string_view body,
                                            const Codec& codec) {
  Call call = NewCall();
  return gate_.Serve(method, call, body, &codec);
}

absl::StatusOr<std::string> HttpCall::ServeMessage(const Method& method, std::string_view body,
                                                   decltype(Codec::decode) decode,
                                                   const Encode& encode) {
  const auto parse = [&](std::string_view wire) -> absl::StatusOr<std::string> {
    google::protobuf::Arena arena;
    google::protobuf::Message& reply = *google::protobuf::MessageFactory::generated_factory()
                                            ->GetPrototype(method.descriptor->output_type())
                                            ->New(&arena);
    if (reply.ParseFromArray(wire.data(), static_cast<int>(wire.size()))) return encode(reply);
    return absl::InternalError("the reply holds text that is not UTF-8");
  };
  return Serve(method, body, {std::move(decode), parse});
}

absl::Status HttpCall::ServeStream(const Method& method, Channel& channel) {
  stream_call_ = NewCall();
  return gate_.ServeStream(method, *stream_call_, channel);
}

absl::StatusOr<Ticket> HttpCall::TakeTurnToParse() const {
  return stream_call_->TakeTurn(gate_.admission().log_chunks, /*bytes=*/0);
}

HttpResponse HttpCall::Headed(HttpResponse response) const {
  response.headers.emplace_back(kRequestIdHeader, request_id_);
  if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.status == 429 || response.status == 503)
    response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace furrow
