#include "engine/data/files/sheets/grid.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/text/text_normalization.h"

namespace furrow::files {

size_t Grid::FilledWidth(size_t row) const {
  size_t width = Width(row);
  while (width > 0 && At(row, width - 1).empty()) --width;
  return width;
}

// A step at a time, so that what is only reserved takes no memory.
[[gnu::noinline]] void Grid::MakeRoom(size_t text_bytes) {
  constexpr size_t kStepBytes = 4096;
  text_.resize(std::max(text_bytes, std::min(text_bytes + kStepBytes, text_.capacity())));
}

[[gnu::noinline]] void Grid::MarkStoredNumber() {
  stored_numbers_.resize(CellCount());
  stored_numbers_.back() = true;
}

void Grid::Add(std::string_view text, bool stored_number) {
  const auto is_visible = [](char byte) { return byte > ' ' && absl::ascii_isascii(byte); };
  if (!text.empty() && !(is_visible(text.front()) && is_visible(text.back()))) text = Trimmed(text);
  const size_t start = cell_starts_.back();
  const size_t end = start + text.size();
  if (OpenWidth() >= kMaxColumns || CellCount() >= kMaxCells || end > kMaxFileBytes) {
    overflowed_ = true;
    return;
  }
  if (end > text_.size()) MakeRoom(end);
  if (!text.empty()) std::memcpy(&text_[start], text.data(), text.size());
  cell_starts_.push_back(end);
  if (stored_number) MarkStoredNumber();
}

absl::Status Grid::EndRow(std::string_view file, uint32_t line) {
  if (overflowed_ || size() >= kMaxFileRows) {
    return Refusal("%s passes the limit of %d rows, %d columns, %d cells or %d MiB of text.",
                   Place(file, line), kMaxFileRows, kMaxColumns, kMaxCells,
                   kMaxFileBytes / kMebibyte);
  }
  const size_t first_cell = row_starts_.back();
  if (cell_starts_[first_cell] == cell_starts_.back()) {
    cell_starts_.resize(first_cell + 1);
    stored_numbers_.resize(std::min(first_cell, stored_numbers_.size()));
  } else {
    row_starts_.push_back(CellCount());
    lines_.push_back(line);
  }
  return absl::OkStatus();
}

}  // namespace furrow::files
