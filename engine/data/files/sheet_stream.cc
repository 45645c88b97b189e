#include "engine/data/files/sheet_stream.h"

#include <utility>
#include <vector>

#include "engine/data/files/delimited.h"
#include "engine/data/files/layout.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

class Batcher {
 public:
  Batcher(const std::string& file, const KnownNames& known, Notes& notes)
      : file_(file), known_(known), notes_(notes) {}

  std::optional<uint32_t> cut_line() const { return cut_line_; }

  // Takes the whole rows off the text.
  absl::StatusOr<Sheet> Take(std::string& text, bool last) {
    const bool first = columns_.empty();
    if (first) separator_ = FindSeparator(text, known_);
    const bool ends_in_a_line = last && !text.ends_with('\n') && !text.ends_with('\r');
    Sheet sheet{.file = file_, .grid = header_, .columns = columns_};
    ASSIGN_OR_RETURN(const Rest rest, SplitRows(file_, text, separator_, line_, last, sheet.grid));
    text.erase(0, text.size() - rest.bytes);
    line_ = rest.line;
    if (first && !last && sheet.grid.size() == 0) return sheet;
    if (first) {
      RETURN_IF_ERROR(LayOut(sheet, known_, Widths::kAny, notes_));
      RETURN_IF_ERROR(KeepHeader(sheet));
    } else {
      CollectRows(sheet, /*first=*/1, notes_);
    }
    if (rest.bytes > 0 && last) {
      cut_line_ = rest.line;
    } else if (ends_in_a_line && EndsShort(sheet)) {
      cut_line_ = sheet.grid.Line(sheet.rows.back());
      sheet.rows.pop_back();
    }
    sheet.points_are_decimal = PointsAreDecimal(separator_, sheet);
    RETURN_IF_ERROR(CheckWidths(sheet));
    return sheet;
  }

 private:
  absl::Status KeepHeader(const Sheet& sheet) {
    columns_ = sheet.columns;
    for (const SheetColumn& column : columns_) header_.Add(column.header);
    return header_.EndRow(file_, sheet.grid.Line(sheet.header));
  }

  static bool EndsShort(const Sheet& sheet) {
    const size_t rows = sheet.rows.size();
    return rows > 0 && sheet.grid.Width(sheet.rows.back()) <
                           sheet.grid.Width(rows > 1 ? sheet.rows[rows - 2] : sheet.header);
  }

  const std::string& file_;
  const KnownNames& known_;
  Notes& notes_;
  char separator_ = ',';
  uint32_t line_ = 1;  // the one that the text starts on
  Grid header_;        // heads every later batch
  std::vector<SheetColumn> columns_;
  std::optional<uint32_t> cut_line_;
};

}  // namespace

absl::StatusOr<std::optional<uint32_t>> StreamSheets(const std::string& file, const NextBlock& text,
                                                     const KnownNames& known,
                                                     const SheetVisitor& visit, Notes& notes) {
  Batcher batcher(file, known, notes);
  std::string waiting;
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(more, FillTo(waiting.size() + kMebibyte, text, waiting));
    ASSIGN_OR_RETURN(const Sheet sheet, batcher.Take(waiting, /*last=*/!more));
    RETURN_IF_ERROR(visit(sheet));
  }
  return batcher.cut_line();
}

}  // namespace furrow::files
