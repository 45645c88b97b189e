#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"

namespace furrow {

// A transport's own form of one call's request and reply. The gate runs both, so they are under its
// limits, and a request that does not decode is counted and logged like any other bad one.
struct Codec {
  // To Protobuf's wire format, in which the gate counts rows before it parses them.
  std::function<absl::StatusOr<std::string>(std::string_view request)> decode;
  // From the wire format.
  std::function<absl::StatusOr<std::string>(std::string_view reply)> encode;
};

}  // namespace furrow
