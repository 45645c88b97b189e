#include "server/registry/sources.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <fstream>

#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

namespace fs = std::filesystem;

// Sorted, and without the hidden entries that editors, file managers and Kubernetes volumes leave.
absl::StatusOr<std::vector<fs::path>> Entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (error) {
    return absl::NotFoundError(
        Format("cannot read the folder %s: %s", folder.string(), error.message()));
  }
  std::ranges::sort(entries);
  return entries;
}

void Skip(const fs::path& path, std::string_view reason) {
  spdlog::warn("skipped {} in {}: {}", Quoted(path.filename().string()),
               path.parent_path().string(), reason);
}

absl::Status AddVersions(const fs::path& folder, Registry& registry) {
  const std::string name = folder.filename();
  const absl::StatusOr<std::vector<fs::path>> files = Entries(folder);
  absl::Status usable = CheckModelName(name);
  usable.Update(files.status());
  if (!usable.ok()) {
    Skip(folder, std::string(usable.message()));
    return absl::OkStatus();
  }
  for (const fs::path& file : *files) {
    const std::optional<uint32_t> number = ParseVersion(file.stem().string());
    if (file.extension() == kArtifactExtension && number) {
      RETURN_IF_ERROR(registry.Add(MountedVersion(name, *number, file)));
    } else {
      Skip(file, "expected VERSION.furrow, such as 1.furrow");
    }
  }
  return absl::OkStatus();
}

absl::Status AddBuiltinFile(const BuiltinFile& file, Registry& registry) {
  RETURN_IF_ERROR(
      registry.Add({std::string(file.name), file.version, Source::kBuiltin, Model::Load(file.bytes),
                    [file] { return std::string(file.bytes); }}));
  return registry.Resolve(Format("%s@%d", file.name, file.version)).status();
}

}  // namespace

absl::Status AddBuiltins(Registry& registry) {
  for (const BuiltinFile& file : BuiltinFiles()) RETURN_IF_ERROR(AddBuiltinFile(file, registry));
  return absl::OkStatus();
}

absl::Status AddBuiltin(std::string_view name, Registry& registry) {
  for (const BuiltinFile& file : BuiltinFiles()) {
    if (file.name == name) RETURN_IF_ERROR(AddBuiltinFile(file, registry));
  }
  return absl::OkStatus();
}

absl::Status AddFolder(const fs::path& folder, Registry& registry) {
  ASSIGN_OR_RETURN(const std::vector<fs::path> entries, Entries(folder));
  for (const fs::path& entry : entries) {
    std::error_code ignored;
    if (fs::is_directory(entry, ignored)) {
      RETURN_IF_ERROR(AddVersions(entry, registry));
    } else if (entry.extension() == kArtifactExtension) {
      Skip(entry, "expected it in a folder of its own, as NAME/VERSION.furrow");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadModelFile(const fs::path& file) {
  std::error_code error;
  // This also turns away a pipe or a device, which could block for ever.
  const uintmax_t size = fs::file_size(file, error);
  if (error) return absl::FailedPreconditionError("it cannot be read: " + error.message());
  if (size > kMaxArtifactBytes) {
    return absl::FailedPreconditionError(Format("it is over %d MiB", kMaxArtifactBytes >> 20));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    return absl::FailedPreconditionError("it cannot be read");
  }
  return bytes;
}

Version MountedVersion(const std::string& name, uint32_t number, const fs::path& file) {
  const absl::StatusOr<std::string> bytes = ReadModelFile(file);
  if (!bytes.ok()) return {name, number, Source::kMounted, bytes.status()};
  const auto read_again = [file, sha256 = Sha256(*bytes)]() -> absl::StatusOr<std::string> {
    absl::StatusOr<std::string> now = ReadModelFile(file);
    if (now.ok() && Sha256(*now) == sha256) return now;
    return absl::FailedPreconditionError("the mounted file has changed since it was loaded");
  };
  return {name, number, Source::kMounted, Model::Load(*bytes), read_again};
}

}  // namespace furrow
