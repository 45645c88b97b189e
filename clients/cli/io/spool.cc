#include "clients/cli/io/spool.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "engine/data/text.h"

namespace furrow {
namespace {

absl::Status CannotSpool() {
  return absl::UnavailableError(
      Format("cannot keep the answers in a temporary file: %s. TMPDIR names its folder",
             std::generic_category().message(errno)));
}

// std::tmpfile would ignore TMPDIR.
std::FILE* OpenUnnamed() {
  std::error_code no_folder;
  std::string path = std::filesystem::temp_directory_path(no_folder) / "furrow-XXXXXX";
  const int descriptor = no_folder ? -1 : mkstemp(path.data());
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

}  // namespace

absl::Status Spool::Add(std::string_view text) {
  constexpr size_t kMostHeldBytes = size_t{8} << 20;
  if (file_ == nullptr && held_.size() + text.size() < kMostHeldBytes) {
    held_ += text;
    return absl::OkStatus();
  }
  if (file_ == nullptr) file_.reset(OpenUnnamed());
  if (file_ == nullptr || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size())
    return CannotSpool();
  return absl::OkStatus();
}

absl::Status Spool::CopyTo(std::ostream& out) {
  // This also writes the last bytes to the file, which may fail.
  if (file_ != nullptr && std::fseek(file_.get(), 0, SEEK_SET) != 0) return CannotSpool();
  out << held_;
  if (file_ == nullptr) return absl::OkStatus();
  std::array<char, size_t{1} << 16> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), file_.get()))
    out.write(block.data(), count);
  return std::ferror(file_.get()) == 0 ? absl::OkStatus() : CannotSpool();
}

}  // namespace furrow
