#include "engine/data/files/sheets/sheet.h"

#include <algorithm>
#include <utility>

#include <unordered_map>
#include "engine/data/files/archives/zip_archive.h"
#include "engine/data/files/exports/export_text.h"
#include "engine/data/files/sheets/layout.h"
#include "engine/data/files/sheets/preamble.h"
#include "engine/data/files/sheets/sheet_stream.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/text/encoding.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/files/xlsx/xlsx.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

constexpr std::string_view kOldOfficeSignature = "\xd0\xcf\x11\xe0";
constexpr std::string_view kGzipSignature = "\x1f\x8b";

absl::StatusOr<Worksheet> ChooseWorksheet(std::string_view file, std::vector<Worksheet> worksheets,
                                          const KnownNames& known, Notes& notes) {
  if (worksheets.empty()) return Worksheet();
  if (worksheets.size() == 1) return std::move(worksheets.front());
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
  return std::move(*likely.front());
}

absl::StatusOr<Sheet> OpenWorkbook(const NamedBytes& file, const KnownNames& known,
                                   std::string_view sheet_name, TimeDetail detail, Notes& notes) {
  ASSIGN_OR_RETURN(std::vector<Worksheet> worksheets, ReadWorksheets(file, sheet_name, detail));
  ASSIGN_OR_RETURN(Worksheet chosen,
                   ChooseWorksheet(file.name, std::move(worksheets), known, notes));
  Sheet sheet{
      .file = file.name, .grid = std::move(chosen.grid), .dates_from_1904 = chosen.dates_from_1904};
  const std::optional<ExportStart> start =
      FindExport(AsLines(sheet.grid, kHeaderSearchRows), known.vocabulary);
  if (!start) {
    RETURN_IF_ERROR(LayOut(sheet, known, /*last=*/true, notes));
    return sheet;
  }
  RETURN_IF_ERROR(LayOutExport(sheet, start->formats, start->line - 1, /*last=*/true, notes));
  constexpr size_t kFirstRows = 10;
  ReadPreamble(
      AsLines(sheet.grid, start->line - 1 + (start->formats[0]->position_in_rows ? kFirstRows : 0)),
      sheet);
  return sheet;
}

}  // namespace

void Shorten(Notes& notes) {
  constexpr size_t kMaxNotes = 20;
  std::unordered_set<std::string> seen;
  std::erase_if(notes, [&](const std::string& note) { return !seen.insert(note).second; });
  // The one more is the count of those that were dropped before.
  if (notes.size() <= kMaxNotes + 1) return;
  // The last ones, about rolling up and joining, matter most.
  const size_t dropped = notes.size() - kMaxNotes;
  const auto middle = notes.begin() + kMaxNotes / 2;
  notes.erase(middle, middle + dropped);
  notes.push_back(Format("%d more notes are not shown.", dropped));
}

Sheet Sheet::View(size_t column, const std::string& name,
                  std::span<const uint32_t> some_rows) const {
  Sheet view{.file = file,
             .columns = {{name, name}},
             .rows = std::vector<uint32_t>(some_rows.size()),
             .points_are_decimal = points_are_decimal,
             .lender = &Shown(),
             .lent_column = lent_column + column};
  std::ranges::transform(some_rows, view.rows.begin(), [this](uint32_t row) { return rows[row]; });
  return view;
}

std::string Sheet::Describe(size_t row, size_t column) const {
  const uint32_t line = Line(row);
  return Format("%s: %s is %s", line == 0 ? file : Place(file, line), Quoted(columns[column].label),
                Quoted(At(row, column)));
}

absl::Status Sheet::Refuse(size_t row, size_t column, std::string_view field,
                           std::string_view complaint, BadRows* bad) const {
  if (bad == nullptr) return Refusal("%s%s", Describe(row, column), complaint);
  bad->push_back({row, std::string(field), Format("is %s%s", Quoted(At(row, column)), complaint)});
  return absl::OkStatus();
}

void LabelColumns(Sheet& sheet) {
  std::unordered_map<std::string_view, std::vector<SheetColumn*>> by_header;
  for (SheetColumn& column : sheet.columns) by_header[column.header].push_back(&column);
  // No copy of a repeated header keeps the bare name, so that nothing can use one by accident.
  for (const auto& [header, same] : by_header) {
    for (size_t copy = 0; same.size() > 1 && !header.empty() && copy < same.size(); ++copy)
      same[copy]->label = Format("%s (%d)", header, copy + 1);
  }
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
                                std::string_view sheet_name, Notes& notes, TimeDetail detail,
                                Damage damage) {
  if (file.bytes.size() > kMaxFileBytes) return FileTooLarge(file.name);
  RETURN_IF_ERROR(CheckKind(file.name, file.bytes));
  if (file.bytes.starts_with(kZipSignature))
    return OpenWorkbook(file, known, sheet_name, detail, notes);
  ASSIGN_OR_RETURN(std::string text, DecodeText(file));
  return SheetOfText(file.name, std::move(text), known, damage, notes);
}

}  // namespace furrow::files
