#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace furrow {

struct Address {
  std::string host;  // a numeric address; in brackets if it is IPv6
  int port = 0;      // 0 asks for any free one

  std::string ToString() const { return host + ":" + std::to_string(port); }
};

// Reads HOST:PORT, and refuses any host but loopback: the service has no access control, so whoever
// could reach it could use it. No name is looked up; "localhost" means 127.0.0.1.
absl::StatusOr<Address> ParseLoopbackAddress(std::string_view flag, std::string_view text);

}  // namespace furrow
