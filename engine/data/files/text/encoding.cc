#include "engine/data/files/text/encoding.h"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/files/text/utf8.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

// The compiler turns a loop over so many bytes into vector code, which it does not for any length.
constexpr size_t kStrideBytes = 128;

// How many bytes come before the first that is beyond ASCII.
size_t AsciiLength(std::string_view bytes) {
  size_t start = 0;
  for (; start + kStrideBytes <= bytes.size(); start += kStrideBytes) {
    uint8_t bits = 0;
    for (size_t at = 0; at < kStrideBytes; ++at) bits |= static_cast<uint8_t>(bytes[start + at]);
    if (!absl::ascii_isascii(bits)) break;
  }
  return std::ranges::find_if_not(bytes.substr(start), absl::ascii_isascii) - bytes.begin();
}

size_t CountLineFeeds(std::string_view text) {
  size_t count = 0;
  for (; text.size() >= kStrideBytes; text.remove_prefix(kStrideBytes)) {
    uint8_t in_stride = 0;
    for (size_t at = 0; at < kStrideBytes; ++at) in_stride += text[at] == '\n' ? 1 : 0;
    count += in_stride;
  }
  return count + std::ranges::count(text, '\n');
}

// libmagic takes eight bytes of memory for each byte that it sees, so of a large file it sees the
// part that tells encodings apart: where the text first leaves ASCII.
std::string_view TellingPart(std::string_view bytes) {
  const size_t first = AsciiLength(bytes);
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

// Turns one file into UTF-8, in one piece or several.
class Decoder {
 public:
  explicit Decoder(std::string file) : file_(std::move(file)) {}

  // Takes the bytes that it decodes. Unless they are the last, it leaves a few: a character may be
  // cut in two, and the first one beyond ASCII needs some after it to tell its encoding.
  absl::StatusOr<std::string> Take(std::string_view& bytes, bool last) {
    // DOS's end-of-file mark closes DWD's older files.
    if (last && Trimmed(bytes).ends_with('\x1a')) bytes = bytes.substr(0, bytes.rfind('\x1a'));
    const size_t ascii_bytes = AsciiLength(bytes);
    if (converter_ == nullptr || (!settled_ && ascii_bytes < bytes.size()))
      RETURN_IF_ERROR(Open(bytes));
    const size_t left = last ? 0 : std::min(bytes.size(), kLookaheadBytes);
    settled_ = settled_ || ascii_bytes < bytes.size() - left;
    std::string_view part = bytes.substr(0, bytes.size() - left);
    ASSIGN_OR_RETURN(std::string text, Convert(part, /*ascii=*/ascii_bytes >= part.size(), last));
    bytes = bytes.substr(bytes.size() - left - part.size());
    constexpr std::string_view kByteOrderMark = "\ufeff";
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    return text;
  }

 private:
  static constexpr size_t kLookaheadBytes = 4096;

  absl::Status Open(std::string_view bytes) {
    ASSIGN_OR_RETURN(encoding_, EncodingOf(TellingPart(bytes)));
    iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1) {
      return Refusal("%s is neither text nor xlsx: it holds NUL or other control bytes.", file_);
    }
    converter_.reset(converter);
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Convert(std::string_view& bytes, bool ascii, bool last) {
    const bool utf8_already =
        encoding_ == "utf-8" ? IsUtf8(bytes) : encoding_ == "windows-1252" && ascii;
    std::string text(utf8_already ? std::exchange(bytes, bytes.substr(bytes.size())) : "");
    text.reserve(text.size() + bytes.size());
    char* in = const_cast<char*>(bytes.data());  // iconv only reads it
    size_t in_left = bytes.size();
    std::array<char, 16384> buffer{};
    int error = 0;
    while (in_left > 0 && (error == 0 || error == E2BIG)) {
      char* out = buffer.data();
      size_t out_left = buffer.size();
      error = iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX ? errno : 0;
      text.append(buffer.data(), out);
    }
    bytes.remove_prefix(bytes.size() - in_left);
    line_ += CountLineFeeds(text);
    if (in_left == 0 || (error == EINVAL && !last)) return text;
    return Refusal("%s is not valid %s. Save the file as UTF-8.", Place(file_, line_), encoding_);
  }

  std::string file_;
  std::string encoding_;
  std::unique_ptr<void, decltype(&iconv_close)> converter_{nullptr, iconv_close};
  bool settled_ = false;  // the text has left ASCII, which every encoding here agrees on
  size_t line_ = 1;
};

}  // namespace

absl::StatusOr<std::string> DecodeText(const NamedBytes& file) {
  std::string_view bytes = file.bytes;
  return Decoder(file.name).Take(bytes, /*last=*/true);
}

NextBlock DecodeBlocks(std::string file, std::string start, NextBlock rest) {
  const bool utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return [decoder = std::make_shared<Decoder>(std::move(file)), utf16, waiting = std::move(start),
          rest = std::move(rest), more = true]() mutable -> absl::StatusOr<std::string> {
    if (!more) return "";
    ASSIGN_OR_RETURN(more, FillTo(kMebibyte, rest, waiting));
    // A file that lost power while it was written ends in zeros.
    if (!more && !utf16) waiting.resize(waiting.find_last_not_of('\0') + 1);
    std::string_view bytes = waiting;
    ASSIGN_OR_RETURN(std::string text, decoder->Take(bytes, /*last=*/!more));
    waiting = std::string(bytes);
    return text;
  };
}

}  // namespace furrow::files
