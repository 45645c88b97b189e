#include "engine/data/files/text/delimited.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "engine/data/files/size_limits.h"
#include "engine/data/files/text/csv_line.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

// Looks at eight bytes at a time, as a cell is too short to repay a call to memchr.
size_t BytesBefore(char mark, std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, &text[at], sizeof word);
    word ^= kOnes * static_cast<uint8_t>(mark);
    // Its lowest bit is in the word's first byte that is zero.
    const uint64_t zeros = (word - kOnes) & ~word & (kOnes << 7);
    if (zeros != 0) return at + std::countr_zero(zeros) / 8;
  }
  while (at < text.size() && text[at] != mark) ++at;
  return at;
}

// Splits a line at a time, so that each row knows the line that it starts on. Quotes are RFC
// 4180's, but blanks may stand around them, and on a row's first line one that closes nothing is
// text.
class Splitter {
 public:
  Splitter(std::string_view file, char separator, Grid& grid)
      : file_(file), separator_(separator), grid_(grid) {}

  absl::Status Read(std::string_view text, size_t max_rows) {
    for (uint32_t number = 1; !text.empty() && grid_.size() < max_rows; ++number) {
      if (open_bytes_ == 0) first_line_ = number;
      RETURN_IF_ERROR(Feed(TakeLine(text)));
    }
    return open_bytes_ == 0 ? absl::OkStatus() : UnclosedQuote();
  }

  absl::StatusOr<Rest> ReadWholeRows(std::string_view text, uint32_t number, bool last) {
    Rest rest{text.size(), number};
    while (!text.empty()) {
      const std::string_view line = TakeLine(text);
      // The next part may go on with this line, or bring the LF after its CR.
      if (text.empty() && !last && line.size() <= kMaxRowBytes) return rest;
      if (open_bytes_ == 0) first_line_ = number;
      RETURN_IF_ERROR(Feed(line));
      ++number;
      if (open_bytes_ == 0) rest = {text.size(), number};
    }
    if (rest.line + 1 < number) return UnclosedQuote();
    return rest;
  }

 private:
  enum class CellEnd : uint8_t { kSeparator, kRowEnd, kOpenQuote, kStrayQuote };

  [[gnu::flatten]] absl::Status Feed(std::string_view line) {
    // An inch mark inside a cell is harmless, but a quote that spans lines could swallow rows.
    strict_ = open_bytes_ > 0;
    open_bytes_ += line.size();
    if (open_bytes_ > kMaxRowBytes) {
      return Refusal("%s starts a row of over %d MiB. Is a quote left open?",
                     Place(file_, first_line_), kMaxRowBytes / kMebibyte);
    }
    std::string_view rest = line;
    while (rest.ends_with('\n') || rest.ends_with('\r')) rest.remove_suffix(1);
    const std::string_view line_break = line.substr(rest.size());
    CellEnd end = strict_ ? TakeQuotedCell(rest) : CellEnd::kSeparator;
    while (end == CellEnd::kSeparator) end = TakeCell(rest);
    if (end == CellEnd::kStrayQuote) return UnclosedQuote();
    if (end == CellEnd::kOpenQuote) {
      quoted_ += line_break;
      return absl::OkStatus();
    }
    open_bytes_ = 0;
    return grid_.EndRow(file_, first_line_);
  }

  CellEnd TakeCell(std::string_view& rest) {
    rest = AfterBlanks(rest);
    if (rest.starts_with('"')) {
      rest.remove_prefix(1);
      quoted_.clear();
      return TakeQuotedCell(rest);
    }
    std::string_view cell = rest.substr(0, BytesBefore(separator_, rest));
    if (strict_ && cell.find('"') != std::string_view::npos) return CellEnd::kStrayQuote;
    rest.remove_prefix(cell.size());
    if (cell.starts_with('\'')) cell = Unescaped(cell.substr(0, cell.find_last_not_of(" \t") + 1));
    if (!cell.empty() || separator_ != ' ') grid_.Add(cell);
    return TakeSeparator(rest);
  }

  // From inside the quotes.
  [[gnu::noinline]] CellEnd TakeQuotedCell(std::string_view& rest) {
    while (true) {
      const size_t quote = rest.find('"');
      quoted_ += rest.substr(0, quote);
      if (quote == std::string_view::npos) return CellEnd::kOpenQuote;
      rest.remove_prefix(quote + 1);
      if (const std::string_view next = AfterBlanks(rest); next.empty() || next[0] == separator_) {
        grid_.Add(Unescaped(quoted_));
        rest = next;
        return TakeSeparator(rest);
      }
      const bool doubled = rest.starts_with('"');
      if (!doubled && strict_) return CellEnd::kStrayQuote;
      if (doubled) rest.remove_prefix(1);
      quoted_ += '"';
    }
  }

  static CellEnd TakeSeparator(std::string_view& rest) {
    if (rest.empty()) return CellEnd::kRowEnd;
    rest.remove_prefix(1);
    return CellEnd::kSeparator;
  }

  std::string_view AfterBlanks(std::string_view text) const {
    while (!text.empty() && (text[0] == ' ' || text[0] == '\t') && text[0] != separator_)
      text.remove_prefix(1);
    return text;
  }

  [[gnu::noinline]] absl::Status UnclosedQuote() const {
    return Refusal("%s opens a quote that is not closed.", Place(file_, first_line_));
  }

  std::string_view file_;
  char separator_;
  Grid& grid_;
  std::string quoted_;  // what the latest cell in quotes holds so far
  uint32_t first_line_ = 1;
  size_t open_bytes_ = 0;  // of the row that has not ended yet
  bool strict_ = false;    // the line goes on with a row
};

// How well a separator explains the start of a file.
struct Fit {
  bool several_names = false;
  double regular_share = 0;  // of the rows from the header on, those of one width
  double score = 0;

  bool Beats(const Fit& other) const {
    return std::pair(several_names, score) > std::pair(other.several_names, other.score);
  }
};

bool RowHolds(const Grid& grid, size_t row, std::string_view any_of) {
  for (size_t column = 0; column < grid.Width(row); ++column) {
    if (grid.At(row, column).find_first_of(any_of) != std::string_view::npos) return true;
  }
  return false;
}

Fit FitOf(std::string_view text, char separator, const KnownNames& known) {
  const Grid grid = SplitStart(text, separator, kHeaderSearchRows);
  const std::optional<Header> header = FindHeader(grid, known);
  if (!header) return {};
  const size_t width = grid.FilledWidth(header->row);
  double regular = 0;
  for (size_t row = header->row; row < grid.size(); ++row) {
    // Any text passes for a single column, under a separator that it does not hold.
    if (width == 1 && RowHolds(grid, row, ",;|\t") && !IsValue(grid.At(row, 0))) continue;
    if (grid.Width(row) >= width && grid.FilledWidth(row) <= grid.Width(header->row)) ++regular;
  }
  const double share = regular / (grid.size() - header->row);
  // Names hold commas ("Rain, mm") far more often than semicolons or tabs.
  const double weight = RowHolds(grid, header->row, ";\t") ? 0.5 : 1;
  return {width > 1 && header->score > 1, share, weight * share * header->score};
}

// The first of equals wins.
std::pair<char, Fit> BestSeparator(std::string_view separators, std::string_view text,
                                   const KnownNames& known) {
  std::pair<char, Fit> best(',', {});
  for (const char separator : separators) {
    const Fit fit = FitOf(text, separator, known);
    if (fit.Beats(best.second)) best = {separator, fit};
  }
  return best;
}

}  // namespace

absl::StatusOr<Rest> SplitRows(std::string_view file, std::string_view text, char separator,
                               uint32_t line, bool last, Grid& grid) {
  return Splitter(file, separator, grid).ReadWholeRows(text, line, last);
}

Grid SplitStart(std::string_view text, char separator, size_t rows) {
  Grid grid;
  // SplitRows reports the error, if this separator is chosen.
  Splitter("", separator, grid).Read(text.substr(0, kMaxRowBytes), rows).IgnoreError();
  return grid;
}

char FindSeparator(std::string_view text, const KnownNames& known) {
  // The comma comes last, as it also appears in numbers.
  constexpr std::string_view kSeparators = "\t;|,";
  // One that the text lacks cannot part several names, and takes long to judge.
  std::string present(kSeparators);
  std::erase_if(present, [start = text.substr(0, kMaxRowBytes)](char separator) {
    return start.find(separator) == std::string_view::npos;
  });
  auto [best, best_fit] = BestSeparator(present, text, known);
  if (!best_fit.several_names) std::tie(best, best_fit) = BestSeparator(kSeparators, text, known);
  // Spaces also part the words of a cell, so they count only when nothing else makes a table.
  if (best_fit.several_names && best_fit.regular_share > 0.5) return best;
  const Fit spaces = FitOf(text, ' ', known);
  return spaces.regular_share > 0.5 && spaces.Beats(best_fit) ? ' ' : best;
}

}  // namespace furrow::files
