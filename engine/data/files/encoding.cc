#include "engine/data/files/encoding.h"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/words.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

// libmagic takes eight bytes of memory for each byte that it sees, so of a large file it sees the
// part that tells encodings apart: where the text first leaves ASCII.
std::string_view TellingPart(std::string_view bytes) {
  const size_t first = std::ranges::find_if_not(bytes, absl::ascii_isascii) - bytes.begin();
  return bytes.substr(first - std::min(first, kMebibyte), 2 * kMebibyte);
}

absl::StatusOr<std::string> EncodingOf(std::string_view bytes) {
  const std::unique_ptr<magic_set, decltype(&magic_close)> magic(
      magic_open(MAGIC_MIME_ENCODING | (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING) |
                 MAGIC_NO_CHECK_SOFT),
      magic_close);
  if (magic == nullptr || magic_load(magic.get(), nullptr) != 0) {
    return absl::InternalError("libmagic could not load its database; install libmagic-mgc.");
  }
  const size_t size = bytes.size();
  magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &size);
  const char* found = magic_buffer(magic.get(), bytes.data(), size);
  const std::string name = found == nullptr ? "binary" : found;
  // Windows-1252 holds the other two, and is what libmagic's "unknown" text turns out to be.
  const bool western = name == "us-ascii" || name == "iso-8859-1" || name == "unknown-8bit";
  return western ? "windows-1252" : name;
}

}  // namespace

absl::StatusOr<std::string> DecodeText(const NamedBytes& file) {
  std::string_view bytes = file.bytes;
  // DOS's end-of-file mark closes DWD's older files.
  if (Trimmed(bytes).ends_with('\x1a')) bytes = bytes.substr(0, bytes.rfind('\x1a'));
  ASSIGN_OR_RETURN(const std::string encoding, EncodingOf(TellingPart(bytes)));
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return Refusal("%s is neither text nor xlsx: it holds NUL or other control bytes.", file.name);
  }
  const absl::Cleanup close = [converter] { iconv_close(converter); };

  std::string text;
  text.reserve(bytes.size());
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  size_t in_left = bytes.size();
  std::array<char, 16384> buffer{};
  while (in_left > 0) {
    char* out = buffer.data();
    size_t out_left = buffer.size();
    const bool failed =
        iconv(converter, &in, &in_left, &out, &out_left) == SIZE_MAX && errno != E2BIG;
    text.append(buffer.data(), out);
    if (failed) {
      return Refusal("%s is not valid %s. Save the file as UTF-8.",
                     Place(file.name, std::ranges::count(text, '\n') + 1), encoding);
    }
  }
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace furrow::files
