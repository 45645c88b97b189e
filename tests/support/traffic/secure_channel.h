#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>
#include <vector>

namespace furrow {

// A channel with TLS, and a bearer token if there is a secret, to the replicas at `addresses`, on
// connections of its own. All else is as gRPC and `service_config` have it, as for any other
// client.
std::shared_ptr<grpc::Channel> SecureChannel(const std::vector<std::string>& addresses,
                                             const std::string& ca_file, const std::string& secret,
                                             const std::string& service_config = "{}");

}  // namespace furrow
