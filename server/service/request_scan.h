#pragma once

#include <google/protobuf/descriptor.h>

#include <string_view>

#include "absl/status/status.h"

namespace furrow {

// Counts a request's rows, days and fields on the wire, and refuses it if they pass the limits.
// This must come before parsing: an empty row takes two bytes to send and hundreds to hold, so
// 4 MiB of them parse into over 700 MB.
absl::Status ScanRequest(const google::protobuf::Descriptor& type, std::string_view bytes);

}  // namespace furrow
