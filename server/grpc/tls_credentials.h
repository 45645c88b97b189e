#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "server/access/access.h"

namespace furrow {

// TLS in which each handshake gets the certificates that `access` has then. It must have some, and
// must outlive the server.
std::shared_ptr<grpc::ServerCredentials> TlsCredentials(const Access& access);

}  // namespace furrow
