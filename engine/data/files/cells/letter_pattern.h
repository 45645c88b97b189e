#pragma once

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace furrow::files {

// A regular expression in which \pL, inside brackets, is any letter. Unicode's letters take
// milliseconds to compile, so that waits for a text that may hold one. Thread-safe.
class LetterPattern {
 public:
  explicit LetterPattern(const char* pattern)
      : pattern_(pattern), ascii_(absl::StrReplaceAll(pattern, {{"\\pL", "A-Za-z"}})) {}

  const RE2& For(std::string_view text) const {
    if (std::ranges::all_of(text, absl::ascii_isascii)) return ascii_;
    std::call_once(compiled_, [this] { unicode_ = std::make_unique<RE2>(pattern_); });
    return *unicode_;
  }

 private:
  const char* pattern_;
  RE2 ascii_;
  mutable std::once_flag compiled_;
  mutable std::unique_ptr<RE2> unicode_;
};

}  // namespace furrow::files
