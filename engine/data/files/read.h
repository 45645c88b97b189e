#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/columns/column_reading.h"
#include "engine/data/files/text/blocks.h"
#include "engine/data/quantity.h"
#include "engine/data/table.h"

namespace furrow {

enum class DateOrder { kUnknown, kDayFirst, kMonthFirst, kYearFirst };
enum class DecimalMark { kUnknown, kPoint, kComma };

struct ReadOptions {
  // The quantities that the task knows, `id` included. Their columns are found by their usual
  // names, and are typed by their declaration. Other columns keep their headers, and are numbers if
  // every cell is.
  Quantities vocabulary;

  // Whether lines are days of a series, to be rolled up to days and joined on `id` and `date`.
  bool series = false;

  std::vector<std::string> maps;                // --map 'THEIR HEADER=NAME[:UNIT]'
  std::vector<std::string> sets;                // --set NAME=VALUE
  DateOrder date_order = DateOrder::kUnknown;   // --date-order dmy|mdy|ymd
  DecimalMark decimal = DecimalMark::kUnknown;  // --decimal point|comma
  std::string sheet;                            // --sheet NAME
  std::string time_zone;                        // --time-zone ZONE

  // For predicting: the inputs of the model, which are the only columns to read.
  std::optional<std::vector<std::string>> model_inputs;
  // For training: quantities that few models read. If their unit is in doubt they are left alone.
  Quantities minor;

  // Whether a cell that cannot be read is listed in `bad_cells`, rather than an error.
  bool allow_partial = false;

  // Columns outside the vocabulary whose name and type are settled already.
  std::vector<std::string> number_columns;
  std::vector<std::string> text_columns;

  // For rows that will be stored, and cannot be corrected there. A site's first or last day is left
  // out if its readings cover only part of it, as the rest may come in a later file.
  bool whole_days_only = false;
  // And a stray word among numbers is an error, but for the columns listed.
  std::optional<std::vector<std::string>> mixed_columns;
  // A numeric quantity that may hold times instead. These are then respelled, and a doubt about
  // them is an error.
  std::string_view time_column;

  // For files that only one call will hold. Each of `sets` counts as a column.
  std::optional<size_t> most_cells;

  // For a fleet's logs: without a capacity, a tank's level in percent is kept as that.
  bool keeps_tank_percent = false;

  // Asked between steps. An error ends the reading.
  std::function<absl::Status()> check_wanted = absl::OkStatus;
};

// Where a row came from, for error messages.
struct Origin {
  uint32_t file = 0;  // an index into the files that were read
  uint32_t line = 0;  // from 1; a spreadsheet's row number
};

// A cell that was left absent, as it could not be read.
struct BadCell {
  Origin origin;
  std::string site;   // in a series: the line's id
  std::string field;  // empty if the whole line is bad
  std::string cause;  // such as `is "deep"; expected a number.`
};

// What the user should know of a reading. It holds as much as was learned, even if that failed.
struct ReadingAccount {
  std::vector<std::string> notes;  // such as days left incomplete
  std::vector<ColumnReading> columns;
};

struct FileTable {
  Table table;
  std::vector<Origin> origins;  // one for each row
  std::vector<BadCell> bad_cells;
  std::vector<std::string> notes;
};

struct NamedBytes {
  std::string name;
  std::string bytes;
};

// Reads tables as people have them (docs/reference/files.md) into one: stacked, or joined if they
// are a series. Values are converted to the vocabulary's units but not checked against its ranges.
// An error names the file, the line and, where one settles it, the flag.
absl::StatusOr<FileTable> ReadTables(std::span<const NamedBytes> files, const ReadOptions& options,
                                     ReadingAccount* account = nullptr);

// A file that is read once, from its start.
struct FileStream {
  std::string name;
  files::NextBlock next;
};

using TableVisitor = std::function<absl::Status(FileTable)>;

// Likewise, but in bounded memory: `visit` gets some rows at a time, and never part of a site.
// Whatever a whole column must settle, such as its unit, is settled by a file's first megabytes.
absl::Status StreamTables(std::span<const FileStream> files, const ReadOptions& options,
                          ReadingAccount& account, const TableVisitor& visit);

// The bytes of a file, or of standard input for "-". A file past the size limit is refused.
absl::StatusOr<NamedBytes> LoadFile(const std::string& path);

}  // namespace furrow
