#pragma once

#include <string>

#include "clients/cli/remote/connection.h"

namespace furrow {

// Has one version answer all the calls of a prediction. The first call goes by the caller's own
// reference, so that a rollout of its alias sees it, and the rest by the number that answered.
class OneVersion {
 public:
  using Stub = v1::PredictionService::Stub;

  // `described` is what GetModel gave for `ref`, and what the input is read for.
  OneVersion(const Connection& connection, std::string ref, v1::Model described)
      : connection_(connection), ref_(std::move(ref)), model_(std::move(described)) {}

  // The version that answers. The first call may change it, but not its columns.
  const v1::Model& model() const { return model_; }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                            Response*),
                               Request request) {
    request.set_allow_partial(true);
    Response reply;
    const auto call = [&] {
      request.set_model(ref_);
      return connection_.Call(method, request, &reply);
    };
    RETURN_IF_ERROR(call());
    ASSIGN_OR_RETURN(const bool stands, Pin(reply.model()));
    if (!stands) RETURN_IF_ERROR(call());
    return reply;
  }

 private:
  // False if that version has other columns than the input was read for, and so lacked some.
  absl::StatusOr<bool> Pin(const v1::ModelVersion& answered);

  const Connection& connection_;
  std::string ref_;
  v1::Model model_;
};

}  // namespace furrow
