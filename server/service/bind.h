#pragma once

#include <algorithm>

#include "server/service/methods.h"
#include "server/service/predict/served_models.h"
#include "server/store/work_scope.h"

namespace furrow {

// Making a Method of a handler. Each that may write runs in a WorkScope.

// Takes a name such as "ModelService.GetModel", or one with its package if that is not furrow.v1.
inline const google::protobuf::MethodDescriptor* DescribeMethod(const std::string& name) {
  return google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      std::ranges::count(name, '.') == 1 ? "furrow.v1." + name : name);
}

template <typename Context, typename Request, typename Response>
Method Bind(const std::string& name, Scopes scopes, Work work,
            std::type_identity_t<Context>& context,
            absl::Status (*handler)(Context&, Call&, const Request&, Response*)) {
  return {DescribeMethod(name), scopes, work, &Request::default_instance(),
          [&context, handler](
              Call& call, const google::protobuf::Message& request) -> absl::StatusOr<std::string> {
            const WorkScope serving;
            auto* response = google::protobuf::Arena::CreateMessage<Response>(request.GetArena());
            RETURN_IF_ERROR(handler(context, call, static_cast<const Request&>(request), response));
            return response->SerializeAsString();
          }};
}

// For a prediction that writes its own reply.
template <typename Request>
Method Bind(const std::string& name, Scopes scopes, Work work, const ServedModels& models,
            absl::StatusOr<std::string> (*handler)(const ServedModels&, Call&, const Request&)) {
  return {DescribeMethod(name), scopes, work, &Request::default_instance(),
          [&models, handler](Call& call, const google::protobuf::Message& request) {
            return handler(models, call, static_cast<const Request&>(request));
          }};
}

// For one that parses its own request.
inline Method Bind(const std::string& name, Scopes scopes, Work work, ServiceContext& service,
                   absl::StatusOr<std::string> (*handler)(ServiceContext&, Call&,
                                                          std::string_view)) {
  return {.descriptor = DescribeMethod(name),
          .scopes = scopes,
          .work = work,
          .wire_handler = [&service, handler](Call& call, std::string_view request) {
            const WorkScope serving;
            return handler(service, call, request);
          }};
}

inline Method Bind(const std::string& name, Scopes scopes, Work work, ServiceContext& service,
                   absl::Status (*handler)(ServiceContext&, Call&, Stream&)) {
  return {.descriptor = DescribeMethod(name),
          .scopes = scopes,
          .work = work,
          .stream_handler = [&service, handler](Call& call, Stream& stream) {
            const WorkScope serving;
            return handler(service, call, stream);
          }};
}

// For one request and a stream of replies.
template <typename Request>
Method Bind(const std::string& name, Scopes scopes, Work work, ServiceContext& service,
            absl::Status (*handler)(ServiceContext&, Call&, const Request&, Stream&)) {
  return {.descriptor = DescribeMethod(name),
          .scopes = scopes,
          .work = work,
          .stream_handler = [&service, handler](Call& call, Stream& stream) -> absl::Status {
            Request request;
            ASSIGN_OR_RETURN(const bool sent, stream.Read(&request));
            if (!sent) return absl::InvalidArgumentError("there is no request");
            return handler(service, call, request, stream);
          }};
}

}  // namespace furrow
