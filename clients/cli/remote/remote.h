#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cli/commands/commands.h"

namespace furrow {

// How a command reaches a running service.

// With TLS, unless the server is on loopback and no certificate is named, or --plaintext is given.
absl::StatusOr<std::shared_ptr<grpc::Channel>> RemoteChannel(const ServiceFlags& flags);

}  // namespace furrow
