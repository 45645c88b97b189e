#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace furrow::files {

// A file's rows of trimmed text, before anything is known about their meaning. Rows may differ in
// width, and blank rows are left out. Cells share one buffer, so each costs four bytes beyond its
// text.
class Grid {
 public:
  size_t size() const { return lines_.size(); }
  size_t Width(size_t row) const { return row_starts_[row + 1] - row_starts_[row]; }
  uint32_t Line(size_t row) const { return lines_[row]; }

  // The width without the blank cells at the row's end.
  size_t FilledWidth(size_t row) const;

  // Blank beyond the row's end.
  std::string_view At(size_t row, size_t column) const {
    if (column >= Width(row)) return {};
    const size_t cell = row_starts_[row] + column;
    return {text_.data() + cell_starts_[cell], cell_starts_[cell + 1] - cell_starts_[cell]};
  }

  // Whether the cell was stored as a number, so that its point is surely a decimal point.
  bool IsStoredNumber(size_t row, size_t column) const {
    const size_t cell = row_starts_[row] + column;
    return cell < stored_numbers_.size() && column < Width(row) && stored_numbers_[cell];
  }

  size_t Bytes() const { return cell_starts_.back() + cell_starts_.size() * sizeof(uint32_t); }
  void Reserve(size_t text_bytes) { text_.reserve(text_bytes); }

  // Adds a cell to the open row. One that would pass a limit is dropped, and EndRow fails.
  void Add(std::string_view text, bool stored_number = false);
  size_t OpenWidth() const { return CellCount() - row_starts_.back(); }
  bool overflowed() const { return overflowed_; }
  absl::Status EndRow(std::string_view file, uint32_t line);

 private:
  size_t CellCount() const { return cell_starts_.size() - 1; }
  void MakeRoom(size_t text_bytes);
  void MarkStoredNumber();

  std::string text_;                         // with some room after the last cell
  std::vector<uint32_t> cell_starts_ = {0};  // into text_, with one more for the end
  std::vector<uint32_t> row_starts_ = {0};   // into cell_starts_, likewise
  std::vector<bool> stored_numbers_;         // up to the last cell that is one
  std::vector<uint32_t> lines_;
  bool overflowed_ = false;
};

}  // namespace furrow::files
