#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/cells/date_text.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheets/grid.h"
#include "engine/data/files/sheets/header.h"

namespace furrow::files {

using Notes = std::vector<std::string>;

// Keeps each once, and of many the first and last few: a thousand files of one kind draw the same
// note a thousand times.
void Shorten(Notes& notes);

struct ExportFormat;

struct SheetColumn {
  // With the half of it that stands in the row above.
  std::string WholeHeader() const { return above.empty() ? header : above + " " + header; }

  // What it is called if it stays outside the vocabulary.
  const std::string& layout_name() const { return name == header ? label : name; }

  std::string header;
  std::string name;            // the header, unless the layout names it; empty to leave it out
  std::string unit;            // from a row of units, as written
  std::string label = header;  // the copies of a repeated header are "ind (1)", "ind (2)"
  std::string above;
  std::string legend_unit;
};

// A position that a file gives once, above its header.
struct Position {
  std::string id;  // of its site, in a list of several
  double latitude = kAbsent;
  double longitude = kAbsent;
};

// A cell that could not be read, by its place in Sheet::rows. BadCell has the other two members.
struct BadRow {
  size_t row = 0;
  std::string field;
  std::string cause;
};

using BadRows = std::vector<BadRow>;

// What becomes of a row with too few or too many cells.
enum class Damage { kRefuse, kListRow, kDropCutEnd };

enum class Layout { kPlain, kToa5, kUscrn };

// A file's table, located but still text.
struct Sheet {
  std::string file;
  Grid grid;
  std::vector<SheetColumn> columns;
  size_t header = 0;           // the grid's row that names the columns
  std::vector<uint32_t> rows;  // the grid's rows that hold data
  BadRows damaged;             // those of them whose cells must not be read

  Layout layout = Layout::kPlain;
  const ExportFormat* format = nullptr;
  std::vector<Position> positions;
  bool local_times = false;                 // by the lines above the rows
  std::chrono::seconds unix_time_offset{};  // how far its clock is ahead of UTC
  bool points_are_decimal = false;          // its form rules out 1.234 for a thousand and more
  bool times_end_intervals = false;         // so midnight closes the day before
  bool dates_from_1904 = false;

  // Only in what View gives, in place of `grid`: the cells that it shows, and its column there.
  const Grid* lender = nullptr;
  size_t lent_column = 0;

  std::string_view At(size_t row, size_t column) const {
    return Shown().At(rows[row], lent_column + column);
  }
  bool IsStoredNumber(size_t row, size_t column) const {
    return Shown().IsStoredNumber(rows[row], lent_column + column);
  }
  uint32_t Line(size_t row) const { return Shown().Line(rows[row]); }

  // Some rows of one column, under a new name. It copies no cell, so this sheet must outlive it.
  Sheet View(size_t column, const std::string& name, std::span<const uint32_t> some_rows) const;

  // `jobs.csv line 7: "Depth" is "deep"`, to start a message with.
  std::string Describe(size_t row, size_t column) const;

  // The error of that and `complaint`. If there is a list of bad rows, the cell goes there instead.
  absl::Status Refuse(size_t row, size_t column, std::string_view field, std::string_view complaint,
                      BadRows* bad) const;

 private:
  const Grid& Shown() const { return lender == nullptr ? grid : *lender; }
};

// Gives each column its label.
void LabelColumns(Sheet& sheet);

// Whether a text table's form rules out 1.234 for a thousand and more.
bool PointsAreDecimal(char separator, const Sheet& sheet);

// Refuses a file that is empty, or whose start shows it to be of a kind that cannot be read.
absl::Status CheckKind(std::string_view file, std::string_view start);

// Finds the table in a text file or a workbook. `sheet_name` may be empty.
absl::StatusOr<Sheet> OpenSheet(const NamedBytes& file, const KnownNames& known,
                                std::string_view sheet_name, Notes& notes,
                                TimeDetail detail = TimeDetail::kSeconds,
                                Damage damage = Damage::kRefuse);

}  // namespace furrow::files
