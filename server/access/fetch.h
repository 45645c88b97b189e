#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"

namespace furrow {

// The body of a GET, of at most 1 MiB. The URL must be https, or http on loopback. No redirect is
// followed. The system's CAs are trusted, or else those in the file that SSL_CERT_FILE names.
absl::StatusOr<std::string> FetchUrl(const std::string& url, std::chrono::milliseconds patience,
                                     std::stop_token stop = {});

}  // namespace furrow
