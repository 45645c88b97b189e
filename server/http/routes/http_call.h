#pragma once

#include "server/http/port/exchange.h"
#include "server/http/port/target.h"
#include "server/service/gate/gate.h"

namespace furrow {

// One HTTP request on its way through the gate.
class HttpCall {
 public:
  HttpCall(Gate& gate, HttpExchange& exchange, Target target);

  const HttpRequest& request() const { return exchange_.request(); }
  const Target& target() const { return target_; }
  HttpExchange& exchange() { return exchange_; }

  // By its own name, such as "GetModel". It must exist.
  const Method& MethodNamed(std::string_view rpc) const;

  // Reads nothing from a caller that may not call the method. A failure is counted as its call's.
  absl::StatusOr<std::string> ReadBody(const Method& method, size_t most_bytes);

  // Each is one call of the method, in the log and the metrics.
  absl::Status Refuse(const Method& method, const absl::Status& reason);
  absl::StatusOr<std::string> Serve(const Method& method, std::string_view body,
                                    const Codec& codec);
  // For a route that needs the reply as a message.
  using Encode = std::function<absl::StatusOr<std::string>(google::protobuf::Message& reply)>;
  absl::StatusOr<std::string> ServeMessage(const Method& method, std::string_view body,
                                           decltype(Codec::decode) decode, const Encode& encode);
  absl::Status ServeStream(const Method& method, Channel& channel);
  // For the channel of that stream, while it parses a large body.
  absl::StatusOr<Ticket> TakeTurnToParse() const;

  // With the headers that every response of the API has.
  HttpResponse Headed(HttpResponse response) const;
  void Reply(HttpResponse response) { exchange_.Send(Headed(std::move(response))); }

 private:
  Call NewCall();

  Gate& gate_;
  HttpExchange& exchange_;
  Target target_;
  std::string request_id_;
  std::optional<Call> stream_call_;
};

}  // namespace furrow
