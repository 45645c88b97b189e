#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace furrow {

// What a server needs for TLS, all as PEM.
struct Certificates {
  std::string chain;
  std::string key;
  std::string client_ca;      // empty unless clients must show a certificate
  int64_t expiry_unix_s = 0;  // of the server's own certificate
};

// Refuses what gRPC would take, and then fail every handshake with: a file that is cut short, a key
// of another certificate, or a certificate that has expired.
absl::StatusOr<Certificates> CheckCertificates(std::string chain, std::string key,
                                               const std::optional<std::string>& client_ca);

}  // namespace furrow
