#include "engine/data/files/text/text_normalization.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace furrow::files {
namespace {

constexpr char kNoBreakSpace[] = "\u00a0";

// "none" is left out: it is a choice of `duals`.
constexpr std::string_view kMissingWords[] = {"",    "na",   "n/a",  "#n/a",    "<na>", "n.a.",
                                              "nan", "-nan", "null", "missing", "-",    "--",
                                              "---", "----", "–",    "—",       ".",    "?"};

std::string JoinedWords(const std::string& text, const char* separators) {
  return absl::StrJoin(
      absl::StrSplit(absl::AsciiStrToLower(text), absl::ByAnyChar(separators), absl::SkipEmpty()),
      "_");
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  constexpr size_t kWidth = sizeof(kNoBreakSpace) - 1;
  while (!text.empty()) {
    if (absl::ascii_isspace(text.front())) {
      text.remove_prefix(1);
    } else if (absl::ascii_isspace(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kWidth);
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kWidth);
    } else {
      break;
    }
  }
  return text;
}

std::string AsName(std::string_view header) {
  const std::string spelled = absl::StrReplaceAll(
      {header.data(), header.size()},
      {{kNoBreakSpace, " "}, {"°", " "}, {"%", " pct "}, {"/", " per "}, {"²", "2"}, {"³", "3"}});
  return JoinedWords(spelled, " \t\r\n_-.,()[]#");
}

std::string AsChoice(std::string_view text) {
  return JoinedWords(absl::StrReplaceAll({text.data(), text.size()}, {{kNoBreakSpace, " "}}),
                     " \t\r\n");
}

bool IsOneOf(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [text](std::string_view word) {
    return text.size() == word.size() &&
           absl::EqualsIgnoreCase({text.data(), text.size()}, {word.data(), word.size()});
  });
}

bool IsMissingWord(std::string_view text) { return IsOneOf(text, kMissingWords); }

std::string_view TakeLine(std::string_view& text) {
  // A window at a time, or each line of a file with only CRs would search all the rest for an LF.
  constexpr size_t kWindowBytes = 256;
  size_t end = 0;
  for (bool found = false; !found && end < text.size();) {
    const std::string_view window = text.substr(end, kWindowBytes);
    const std::string_view before_lf = window.substr(0, window.find('\n'));
    const size_t length = std::min(before_lf.size(), before_lf.find('\r'));
    found = length < window.size();
    end += length;
  }
  end += text.substr(end).starts_with("\r\n") ? 2 : 1;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(line.size());
  return line;
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kMostBytes = 40;
  if (text.size() <= kMostBytes) return std::string(text);
  size_t end = kMostBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // not inside a character
  return Format("%s...", text.substr(0, end));
}

std::string Place(std::string_view file, size_t line) { return Format("%s line %d", file, line); }

}  // namespace furrow::files
