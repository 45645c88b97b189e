#include "engine/data/files/text/csv_line.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "engine/data/files/text/eight_digits.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// A spreadsheet may split on semicolons and tabs too.
constexpr std::string_view kQuotedBytes = ",;\t\"\r\n";
constexpr std::string_view kFormulaStarts = "=+-@\t\r";

constexpr std::array<bool, 256> SetOfBytes(std::initializer_list<std::string_view> lists) {
  std::array<bool, 256> set{};
  for (const std::string_view list : lists) {
    for (const unsigned char byte : list) set[byte] = true;
  }
  return set;
}

// Looks past apostrophes, so that text which has its own gets one more, and reads back the same.
bool StartsLikeFormula(std::string_view cell) {
  static constexpr std::array<bool, 256> kStarts = SetOfBytes({kFormulaStarts});
  const size_t first = cell.find_first_not_of('\'');
  return first != std::string_view::npos && kStarts[static_cast<unsigned char>(cell[first])];
}

bool MayNeedEscaping(std::string_view cell) {
  static constexpr std::array<bool, 256> kSpecial = SetOfBytes({kQuotedBytes, {"\0", 1}});
  return StartsLikeFormula(cell) ||
         std::ranges::any_of(cell, [](unsigned char byte) { return kSpecial[byte]; });
}

std::string CsvCell(std::string cell) {
  // A file with a NUL passes for binary, and no reader takes it.
  if (cell.find('\0') != std::string::npos) {
    cell = absl::StrReplaceAll(cell, {{absl::string_view("\0", 1), "\uFFFD"}});
  }
  double number = 0;
  if (StartsLikeFormula(cell) && !(absl::SimpleAtod(cell, &number) && std::isfinite(number))) {
    cell.insert(cell.begin(), '\'');
  }
  if (cell.find_first_of(kQuotedBytes) == std::string::npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

}  // namespace

inline char* CsvWriter::RoomFor(size_t bytes) {
  if (buffer_.size() - size_ <= bytes) buffer_.resize(2 * (size_ + bytes + 1));
  return buffer_.data() + size_;
}

inline void CsvWriter::EndCellAt(char* end) {
  size_ = end + 1 - buffer_.data();
  *end = ',';
}

inline void CsvWriter::AddVerbatim(std::string_view cell) {
  EndCellAt(std::ranges::copy(cell, RoomFor(cell.size())).out);
}

inline void CsvWriter::AddNumber(double value) {
  if (!std::isfinite(value)) return Add(IsPresent(value) ? ExactNumber(value) : "");
  if (digits_ == Digits::kExact) return AddVerbatim(ExactNumber(value));
  EndCellAt(WriteEightDigits(value, RoomFor(kEightDigitsRoom)));
}

void CsvWriter::Add(std::string_view text) {
  if (MayNeedEscaping(text)) return AddVerbatim(CsvCell(std::string(text)));
  AddVerbatim(text);
}

void CsvWriter::AddEmpty(size_t cells) {
  std::fill_n(RoomFor(cells), cells, ',');
  size_ += cells;
}

void CsvWriter::Add(const Column& column, size_t row) {
  if (const auto* estimates = std::get_if<std::vector<Estimate>>(&column.cells)) {
    const Estimate& estimate = (*estimates)[row];
    if (!IsPresent(estimate)) return AddEmpty(3);
    for (const double part : {estimate.value, estimate.low, estimate.high}) AddNumber(part);
  } else if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    AddNumber((*numbers)[row]);
  } else if (const auto* texts = std::get_if<std::vector<std::string>>(&column.cells)) {
    Add((*texts)[row]);
  } else {
    Add(FlagsText(std::get<std::vector<Flags>>(column.cells)[row]));
  }
}

void CsvWriter::AddAll(const CsvWriter& cells) {
  std::ranges::copy(cells.text(), RoomFor(cells.size_));
  size_ += cells.size_;
}

std::string CsvLine(std::span<const std::string> cells) {
  if (cells.empty()) return "\n";
  CsvWriter line;
  for (const std::string& cell : cells) line.Add(cell);
  line.EndLine();
  return std::string(line.text());
}

std::string FlagsText(const Flags& flags) {
  std::string text;
  for (const Flag& flag : flags) {
    text.append(text.empty() ? "" : " ").append(flag.name);
    text.append(flag.measured ? "(measured)" : "(estimated)");
  }
  return text;
}

std::string_view Unescaped(std::string_view cell) {
  return cell.starts_with('\'') && StartsLikeFormula(cell) ? cell.substr(1) : cell;
}

}  // namespace furrow
