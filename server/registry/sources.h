#pragma once

#include <filesystem>

#include "server/registry/registry.h"

namespace furrow {

// A built-in model that does not load is a fault of the build, and an error.
absl::Status AddBuiltins(Registry& registry);

// Only the versions of that name.
absl::Status AddBuiltin(std::string_view name, Registry& registry);

// Adds every NAME/VERSION.furrow of a folder. A bad file is refused and logged, and the others
// load. It is an error if the folder cannot be read, or holds a name that is already taken.
absl::Status AddFolder(const std::filesystem::path& folder, Registry& registry);

// An error's message says what is wrong with the file, and leaves naming it to the caller.
absl::StatusOr<std::string> ReadModelFile(const std::filesystem::path& file);

Version MountedVersion(const std::string& name, uint32_t number, const std::filesystem::path& file);

}  // namespace furrow
