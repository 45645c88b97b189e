#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/data/table.h"

namespace furrow {

// Writes CSV into one buffer, a cell at a time. A cell that a spreadsheet would run as a formula
// gets an apostrophe before it.
class CsvWriter {
 public:
  enum class Digits { kExact, kEight };

  explicit CsvWriter(Digits digits = Digits::kExact) : digits_(digits) {}

  void Add(std::string_view text);
  void AddEmpty(size_t cells);

  // An estimate takes three cells: its value, low and high. Flags take one.
  void Add(const Column& column, size_t row);

  // The cells of another writer, which has ended no line.
  void AddAll(const CsvWriter& cells);

  // The line must have a cell.
  void EndLine() { buffer_[size_ - 1] = '\n'; }

  std::string_view text() const { return {buffer_.data(), size_}; }
  void Clear() { size_ = 0; }

 private:
  void AddNumber(double value);
  void AddVerbatim(std::string_view cell);
  char* RoomFor(size_t bytes);
  void EndCellAt(char* end);

  Digits digits_;
  std::string buffer_;  // each cell is followed by a comma, until its line ends
  size_t size_ = 0;
};

// One line, with its line break.
std::string CsvLine(std::span<const std::string> cells);

// Such as "calcareous(measured) high_leaching(estimated)".
std::string FlagsText(const Flags& flags);

// Takes the apostrophe before a formula away again.
std::string_view Unescaped(std::string_view cell);

}  // namespace furrow
