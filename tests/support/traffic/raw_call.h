#pragma once

#include <google/protobuf/descriptor.h>
#include <grpcpp/channel.h>

#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace furrow {

struct RawReply {
  absl::Status status;
  std::string bytes;  // of all its messages
  std::string request_id;
};

// Calls an RPC of any kind with one message, in Protobuf's text format. `method` is a full name.
RawReply CallRaw(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                 const std::string& request,
                 const std::map<std::string, std::string>& headers = {});

}  // namespace furrow
