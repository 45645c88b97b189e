#include "server/access/watched_files.h"

#include <spdlog/spdlog.h>

#include <filesystem>

#include "engine/data/files/read.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {

absl::StatusOr<WatchedFiles::Texts> WatchedFiles::Read() const {
  constexpr uintmax_t kMostBytes = 16 << 20;
  Texts texts;
  for (const std::string& path : paths_) {
    std::error_code error;
    // This also turns away a pipe, which could be read only once.
    if (std::filesystem::file_size(path, error) > kMostBytes) {
      return absl::FailedPreconditionError(
          Format("cannot read %s: %s", path, error ? error.message() : "it is over 16 MiB"));
    }
    ASSIGN_OR_RETURN(NamedBytes file, LoadFile(path));
    texts.push_back(std::move(file.bytes));
  }
  return texts;
}

absl::Status WatchedFiles::Take() {
  tried_ = seen_;
  RETURN_IF_ERROR(seen_.status());
  const absl::Status taken = take_(*seen_);
  return {taken.code(), Format("%s: %s", Listed(paths_), taken.message())};
}

absl::Status WatchedFiles::Load() {
  seen_ = Read();
  return Take();
}

void WatchedFiles::Look() {
  const absl::StatusOr<Texts> before = std::exchange(seen_, Read());
  if (seen_ != before || seen_ == tried_) return;
  const absl::Status status = Take();
  current_ = status.ok();
  if (current_) {
    spdlog::info("reloaded {}", Listed(paths_));
  } else {
    spdlog::error("{}; the last good ones stay in use", std::string(status.message()));
  }
}

}  // namespace furrow
