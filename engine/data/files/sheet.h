#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/date_text.h"
#include "engine/data/files/grid.h"
#include "engine/data/files/header.h"
#include "engine/data/files/read.h"

namespace furrow::files {

using Notes = std::vector<std::string>;

// Keeps the first and last few: a thousand files of one kind draw the same note a thousand times.
void Shorten(Notes& notes);

struct SheetColumn {
  std::string header;
  std::string name;  // what it is called unless it is mapped; empty to leave it out
  std::string unit;  // from a row of units, as written
};

// A number that a file gives once, above its header.
struct Constant {
  std::string_view name;
  double value;
};

// A file's table, located but still text.
struct Sheet {
  std::string file;
  Grid grid;
  std::vector<SheetColumn> columns;
  size_t header = 0;           // the grid's row that names the columns
  std::vector<uint32_t> rows;  // the grid's rows that hold data
  std::vector<Constant> constants;
  bool points_are_decimal = false;   // its form rules out 1.234 for a thousand and more
  bool times_end_intervals = false;  // so midnight closes the day before

  std::string_view At(size_t row, size_t column) const { return grid.At(rows[row], column); }

  // `jobs.csv line 7: "Depth" is "deep"`, to start a message with.
  std::string Describe(size_t row, size_t column) const;
};

// Whether a text table's form rules out 1.234 for a thousand and more.
bool PointsAreDecimal(char separator, const Sheet& sheet);

// Refuses a file that is empty, or whose start shows it to be of a kind that cannot be read.
absl::Status CheckKind(std::string_view file, std::string_view start);

// Finds the table in a text file or a workbook. `sheet_name` may be empty.
absl::StatusOr<Sheet> OpenSheet(const NamedBytes& file, const KnownNames& known,
                                std::string_view sheet_name, Notes& notes,
                                TimeDetail detail = TimeDetail::kSeconds);

}  // namespace furrow::files
