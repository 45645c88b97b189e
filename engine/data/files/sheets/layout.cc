#include "engine/data/files/sheets/layout.h"

#include <algorithm>
#include <optional>

#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/exports/export_text.h"
#include "engine/data/files/exports/stations.h"
#include "engine/data/files/sheets/preamble.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

constexpr std::string_view kTotalWords[] = {
    "total", "totals", "grand_total", "sum",     "summe", "gesamt",  "average", "averages", "avg",
    "mean",  "mittel", "min",         "minimum", "max",   "maximum", "median",  "std_dev"};

// Whether a row has no values, but words above the next row's values. A single word must be a
// unit, or a mistyped first row would vanish.
bool IsUnitsRow(const Grid& grid, size_t row) {
  if (row + 1 >= grid.size()) return false;
  size_t words = 0;
  bool unit_seen = false;
  for (size_t column = 0; column < grid.Width(row); ++column) {
    const std::string_view text = grid.At(row, column);
    if (IsValue(text)) return false;
    if (IsMissingWord(text) || !IsValue(grid.At(row + 1, column))) continue;
    if (ParseNumberText(text)) return false;
    ++words;
    unit_seen = unit_seen || IsWrittenUnit(text);
  }
  return unit_seen || words > 1;
}

// A comment, a Markdown fence or a rule of dashes.
bool IsRemark(const Sheet& sheet, size_t row) {
  const Grid& grid = sheet.grid;
  const std::string_view first = grid.At(row, 0);
  if (grid.Width(row) == 1 &&
      (first.starts_with("```") || first.starts_with("# ") || first == "#")) {
    return true;
  }
  if (sheet.format != nullptr && first.starts_with('!')) return true;
  for (size_t column = 0; column < grid.Width(row); ++column) {
    if (grid.At(row, column).find_first_not_of('-') != std::string_view::npos) return false;
  }
  return true;
}

// Files that were pasted together repeat their header.
bool RepeatsRow(const Grid& grid, size_t row, size_t earlier) {
  for (size_t column = 0; column < std::max(grid.Width(row), grid.Width(earlier)); ++column) {
    if (grid.At(row, column) != grid.At(earlier, column)) return false;
  }
  return true;
}

bool IsTotalsRow(const Sheet& sheet, size_t row) {
  size_t column = 0;
  while (sheet.At(row, column).empty()) ++column;
  std::string label = AsName(sheet.At(row, column));
  if (label.ends_with(':')) label.pop_back();
  if (!IsOneOf(label, kTotalWords)) return false;
  // Where the word also labels an earlier row, it is data.
  for (size_t earlier = 0; earlier < row; ++earlier) {
    if (sheet.At(earlier, column) == sheet.At(row, column)) return false;
  }
  return true;
}

// Such as a credit, or a key to the flags: words, in few of the columns.
bool IsProse(const Sheet& sheet, size_t row) {
  size_t filled = 0;
  for (size_t column = 0; column < sheet.grid.Width(sheet.rows[row]); ++column) {
    const std::string_view text = sheet.At(row, column);
    if (IsValue(text) && !sheet.At(row, 0).ends_with(':')) return false;
    filled += text.empty() ? 0 : 1;
  }
  return filled == 1 || 2 * filled <= sheet.columns.size();
}

// A footer stands apart from the rows, or reads as a sentence. A row with few cells does neither.
bool StartsFooter(const Sheet& sheet, size_t row) {
  const std::string_view first = sheet.At(row, 0);
  return sheet.grid.Line(sheet.rows[row]) > sheet.grid.Line(sheet.rows[row - 1]) + 1 ||
         std::ranges::count(first, ' ') >= 3 || first.find_first_of(":=") != std::string_view::npos;
}

void DropFooter(Sheet& sheet, Notes& notes) {
  size_t end = sheet.rows.size();
  while (end > 0 && IsProse(sheet, end - 1)) --end;
  while (end > 0 && end < sheet.rows.size() && !StartsFooter(sheet, end)) ++end;
  if (end > 0 && end < sheet.rows.size() && sheet.columns.size() > 1) {
    notes.push_back(Format("%s and what follows was left out as a footer.",
                           Place(sheet.file, sheet.grid.Line(sheet.rows[end]))));
    sheet.rows.resize(end);
  }
  while (sheet.rows.size() > 2 && IsTotalsRow(sheet, sheet.rows.size() - 1)) {
    notes.push_back(Format("%s was left out as a row of totals.",
                           Place(sheet.file, sheet.grid.Line(sheet.rows.back()))));
    sheet.rows.pop_back();
  }
}

void NoteDoubtfulHeader(const Sheet& sheet, const Header& header, Notes& notes) {
  const Grid& grid = sheet.grid;
  const std::string place = Place(sheet.file, grid.Line(header.row));
  if (header.has_values && !header.has_known_name) {
    notes.push_back(Format("%s was taken as the header, though it holds values.", place));
  }
  // A title is narrower than the table, so a full row of values above the header may be data.
  const size_t width = grid.FilledWidth(header.row);
  for (size_t row = 0; row < header.row; ++row) {
    if (grid.FilledWidth(row) == width && IsValue(grid.At(row, width - 1))) {
      notes.push_back(Format("%s was taken as the header; rows above it were left out.", place));
      return;
    }
  }
}

// Such a column is usually a row index, or remarks beside the table.
void NoteUnnamedColumn(const Sheet& sheet, size_t header, Notes& notes) {
  const Grid& grid = sheet.grid;
  size_t first_unnamed = 0;
  while (!grid.At(header, first_unnamed).empty()) ++first_unnamed;
  for (const size_t row : sheet.rows) {
    for (size_t column = first_unnamed; column < grid.Width(row); ++column) {
      if (!grid.At(header, column).empty() || grid.At(row, column).empty()) continue;
      notes.push_back(
          Format("%s: column %d has no header, so it was left out.", sheet.file, column + 1));
      return;
    }
  }
}

void NameColumns(Sheet& sheet, size_t header, std::optional<size_t> units) {
  sheet.header = header;
  for (size_t column = 0; column < sheet.grid.Width(header); ++column) {
    const std::string name(sheet.grid.At(header, column));
    sheet.columns.push_back({name, name, std::string(units ? sheet.grid.At(*units, column) : "")});
  }
  LabelColumns(sheet);
}

// Campbell's TOA5: a line about the logger, then names, units and each column's processing.
bool StartsToa5(const Grid& grid, size_t row) {
  return grid.At(row, 0) == "TOA5" && row + 1 < grid.size();
}

// Returns the first row of data.
size_t NameToa5Columns(Sheet& sheet) {
  constexpr size_t kHeader = 1;
  constexpr size_t kUnits = 2;
  constexpr size_t kProcessing = 3;
  const Grid& grid = sheet.grid;
  // The last two lines may be blank, and so not in the grid.
  size_t first = kUnits;
  while (first <= kProcessing && first < grid.size() && !IsValue(grid.At(first, 0))) ++first;
  NameColumns(sheet, kHeader, first > kUnits ? std::optional(kUnits) : std::nullopt);
  sheet.times_end_intervals = first > kProcessing && SummarizesIntervals(grid, kProcessing);
  sheet.layout = Layout::kToa5;
  return first;
}

absl::Status CollectToa5Rows(Sheet& sheet, size_t first) {
  const Grid& grid = sheet.grid;
  for (size_t row = first; row < grid.size(); ++row) {
    if (!StartsToa5(grid, row)) {
      sheet.rows.push_back(row);
    } else if (RepeatsRow(grid, row + 1, sheet.header)) {
      // A later download, appended.
      while (row + 1 < grid.size() && !IsValue(grid.At(row + 1, 0))) ++row;
    } else {
      return Refusal("%s starts another logger table. Give it as a file of its own.",
                     Place(sheet.file, grid.Line(row)));
    }
  }
  return absl::OkStatus();
}

absl::Status LayOutBelow(size_t header, Sheet& sheet, bool last, Notes& notes) {
  size_t first = header + 1;
  std::optional<size_t> units;
  if (IsUnitsRow(sheet.grid, first)) {
    units = first++;
    if (sheet.format == nullptr)
      notes.push_back(
          Format("%s was read as a row of units.", Place(sheet.file, sheet.grid.Line(*units))));
  }
  NameColumns(sheet, header, units);
  RETURN_IF_ERROR(CollectRows(sheet, first, last, notes));
  NoteUnnamedColumn(sheet, header, notes);
  return absl::OkStatus();
}

}  // namespace

absl::Status CollectRows(Sheet& sheet, size_t first, bool last, Notes& notes) {
  if (sheet.layout == Layout::kToa5) return CollectToa5Rows(sheet, first);
  if (sheet.layout == Layout::kUscrn) return CollectUscrnRows(sheet);
  const Grid& grid = sheet.grid;
  for (size_t row = first; row < grid.size(); ++row) {
    if (!IsRemark(sheet, row) && !RepeatsRow(grid, row, sheet.header)) sheet.rows.push_back(row);
  }
  if (last) DropFooter(sheet, notes);
  return absl::OkStatus();
}

absl::Status CheckWidths(Sheet& sheet, Damage damage) {
  if (sheet.rows.empty() || sheet.layout == Layout::kUscrn) return absl::OkStatus();
  const Grid& grid = sheet.grid;
  const size_t header = sheet.header;
  const size_t named = grid.Width(header);
  const bool some_match =
      std::ranges::any_of(sheet.rows, [&](size_t row) { return grid.Width(row) == named; });
  const size_t expected = some_match ? named : grid.Width(sheet.rows.front());
  const size_t least = grid.FilledWidth(header);
  for (size_t index = 0; index < sheet.rows.size(); ++index) {
    const size_t row = sheet.rows[index];
    const size_t width = grid.Width(row);
    if (width == expected && width >= least && grid.FilledWidth(row) <= named) continue;
    const std::string cause =
        Format("has %d cell%s, but the header on line %d has %d. %s", width, width == 1 ? "" : "s",
               grid.Line(header), named,
               width < named ? "Is it cut short?" : "Does a cell with a separator lack quotes?");
    if (damage != Damage::kListRow)
      return Refusal("%s %s", Place(sheet.file, grid.Line(row)), cause);
    sheet.damaged.push_back({index, "", "the line " + cause});
  }
  return absl::OkStatus();
}

absl::Status LayOut(Sheet& sheet, const KnownNames& known, bool last, Notes& notes) {
  const Grid& grid = sheet.grid;
  if (grid.size() == 0) return Refusal("%s is empty.", sheet.file);
  if (sheet.layout == Layout::kUscrn) {
    NameUscrnColumns(sheet);
    return CollectUscrnRows(sheet);
  }
  if (StartsToa5(grid, 0)) return CollectToa5Rows(sheet, NameToa5Columns(sheet));

  const std::optional<Header> header = FindHeader(grid, known);
  if (!header) {
    return Refusal("%s has no header. Add a first line that names the columns.", sheet.file);
  }
  NoteDoubtfulHeader(sheet, *header, notes);
  RETURN_IF_ERROR(LayOutBelow(header->row, sheet, last, notes));
  ReadPreamble(AsLines(grid, header->row), sheet);
  return absl::OkStatus();
}

absl::Status LayOutExport(Sheet& sheet, std::span<const ExportFormat* const> formats, size_t first,
                          bool last, Notes& notes) {
  const Grid& grid = sheet.grid;
  if (first >= grid.size()) return Refusal("%s is empty.", sheet.file);
  sheet.format = formats.front();
  const bool halves = sheet.format->two_header_rows;
  const size_t header =
      halves && grid.At(first, 0).empty() && first + 1 < grid.size() ? first + 1 : first;
  RETURN_IF_ERROR(LayOutBelow(header, sheet, last, notes));
  for (size_t column = 0; halves && header > 0 && column < sheet.columns.size(); ++column)
    sheet.columns[column].above = grid.At(header - 1, column);
  sheet.format = FormatOfCells(formats, sheet);
  if (sheet.format != nullptr)
    notes.push_back(Format("%s was read as a file of %s.", sheet.file, sheet.format->name));
  return absl::OkStatus();
}

}  // namespace furrow::files
