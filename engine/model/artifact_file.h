#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace furrow {

namespace artifact {
class Artifact;
}

// The envelope of a .furrow file; docs/reference/model-files.md describes it.

inline constexpr uint32_t kFormatVersion = 3;
inline constexpr size_t kMaxArtifactBytes = size_t{256} << 20;
inline constexpr std::string_view kArtifactExtension = ".furrow";

// The same artifact always gives the same bytes.
std::string EncodeArtifact(const artifact::Artifact& artifact);

// DATA_LOSS for a damaged or truncated file, and FAILED_PRECONDITION for one of a newer format.
// One of an older format comes out as the present format would hold it.
absl::Status DecodeArtifact(std::string_view bytes, artifact::Artifact* artifact);

}  // namespace furrow
