#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <vector>

#include "server/service/backstage.h"

namespace furrow {

// An RPC and its handler.
struct Method {
  const google::protobuf::MethodDescriptor* descriptor;

  // For a call with one request and one reply.
  const google::protobuf::Message* request_prototype = nullptr;
  const google::protobuf::Message* response_prototype = nullptr;
  std::function<absl::Status(Call&, const google::protobuf::Message&, google::protobuf::Message*)>
      handler;

  // For one that streams either way.
  std::function<absl::Status(Call&, Stream&)> stream_handler;
  // Whether its streams stay open for hours, and so have limits of their own.
  bool carries_logs = false;
};

// Every RPC of furrow.v1. `backstage` must outlive them.
std::vector<Method> AllMethods(Backstage& backstage);

}  // namespace furrow
