#include "engine/data/files/sheet.h"

#include <algorithm>
#include <utility>

#include "engine/data/files/delimited.h"
#include "engine/data/files/encoding.h"
#include "engine/data/files/layout.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/stations.h"
#include "engine/data/files/words.h"
#include "engine/data/files/xlsx.h"
#include "engine/data/files/zip_archive.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

constexpr std::string_view kOldOfficeSignature = "\xd0\xcf\x11\xe0";
constexpr std::string_view kGzipSignature = "\x1f\x8b";

absl::StatusOr<Sheet> OpenText(const NamedBytes& file, const KnownNames& known, Notes& notes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(file));
  const bool uscrn = IsUscrn(text);
  const char separator = uscrn ? ' ' : FindSeparator(text, known);
  Sheet sheet{.file = file.name};
  ASSIGN_OR_RETURN(sheet.grid, Split(file.name, text, separator));
  RETURN_IF_ERROR(uscrn ? LayOutUscrn(sheet) : LayOut(sheet, known, Widths::kEqual, notes));
  sheet.points_are_decimal = PointsAreDecimal(separator, sheet);
  return sheet;
}

absl::StatusOr<Grid> ChooseWorksheet(std::string_view file, std::vector<Worksheet> worksheets,
                                     const KnownNames& known, Notes& notes) {
  if (worksheets.empty()) return Grid();
  if (worksheets.size() == 1) return std::move(worksheets.front().grid);
  std::vector<std::string> names;
  std::vector<Worksheet*> likely;
  for (Worksheet& worksheet : worksheets) {
    if (names.size() < kMaxSheetsListed) names.push_back(Quoted(worksheet.name));
    const std::optional<Header> header = FindHeader(worksheet.grid, known);
    if (header && header->has_known_name) likely.push_back(&worksheet);
  }
  if (likely.size() != 1) {
    return Refusal("%s has several sheets: %s. Choose one with --sheet.", file, Listed(names));
  }
  notes.push_back(
      Format("%s: read sheet %s, the only one with known columns; --sheet picks another.", file,
             Quoted(likely.front()->name)));
  return std::move(likely.front()->grid);
}

absl::StatusOr<Sheet> OpenWorkbook(const NamedBytes& file, const KnownNames& known,
                                   std::string_view sheet_name, TimeDetail detail, Notes& notes) {
  ASSIGN_OR_RETURN(std::vector<Worksheet> worksheets, ReadWorksheets(file, sheet_name, detail));
  Sheet sheet{.file = file.name};
  ASSIGN_OR_RETURN(sheet.grid, ChooseWorksheet(file.name, std::move(worksheets), known, notes));
  RETURN_IF_ERROR(LayOut(sheet, known, Widths::kAny, notes));
  return sheet;
}

}  // namespace

void Shorten(Notes& notes) {
  constexpr size_t kMaxNotes = 20;
  if (notes.size() <= kMaxNotes) return;
  // The last ones, about rolling up and joining, matter most.
  const size_t dropped = notes.size() - kMaxNotes;
  const auto middle = notes.begin() + kMaxNotes / 2;
  notes.erase(middle, middle + dropped);
  notes.push_back(Format("%d more notes are not shown.", dropped));
}

std::string Sheet::Describe(size_t row, size_t column) const {
  const uint32_t line = grid.Line(rows[row]);
  return Format("%s: %s is %s", line == 0 ? file : Place(file, line),
                Quoted(columns[column].header), Quoted(At(row, column)));
}

bool PointsAreDecimal(char separator, const Sheet& sheet) {
  // Where the decimal mark is a comma, programs write semicolons or tabs between cells.
  return separator == ',' || separator == ' ' || sheet.columns.size() == 1;
}

absl::Status CheckKind(std::string_view file, std::string_view start) {
  if (Trimmed(start).empty()) return Refusal("%s is empty.", file);
  if (start.starts_with(kOldOfficeSignature)) {
    return Refusal("%s is an old .xls workbook, or has a password. Save it as plain xlsx or CSV.",
                   file);
  }
  if (start.starts_with(kGzipSignature)) return Refusal("%s is compressed. Unpack it first.", file);
  return absl::OkStatus();
}

absl::StatusOr<Sheet> OpenSheet(const NamedBytes& file, const KnownNames& known,
                                std::string_view sheet_name, Notes& notes, TimeDetail detail) {
  if (file.bytes.size() > kMaxFileBytes) return FileTooLarge(file.name);
  RETURN_IF_ERROR(CheckKind(file.name, file.bytes));
  return file.bytes.starts_with(kZipSignature)
             ? OpenWorkbook(file, known, sheet_name, detail, notes)
             : OpenText(file, known, notes);
}

}  // namespace furrow::files
