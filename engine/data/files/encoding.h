#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "engine/data/files/read.h"

namespace furrow::files {

// The file's text as UTF-8, without a byte-order mark.
absl::StatusOr<std::string> DecodeText(const NamedBytes& file);

}  // namespace furrow::files
