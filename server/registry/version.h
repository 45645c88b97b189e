#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/model/model.h"
#include "server/store/versions.h"

namespace furrow {

enum class Source { kBuiltin, kMounted, kStored };

// One version of a name: a model that serves, or the reason why its file was refused. A call holds
// its Version for as long as it needs, whatever happens to the registry meanwhile.
struct Version {
  std::string name;
  uint32_t number = 0;
  Source source = Source::kMounted;
  absl::StatusOr<std::shared_ptr<const Model>> model;
  std::function<absl::StatusOr<std::string>()> read_file;
  VersionRecord record;  // for a stored one
  size_t file_bytes = 0;
};

using VersionPtr = std::shared_ptr<const Version>;

// A version on its way into the store, which will number it. An error says why the file is refused.
absl::StatusOr<Version> NewVersion(const std::string& name, std::string_view file);

struct VersionCounts {
  size_t serving = 0;
  size_t refused = 0;
};

}  // namespace furrow
