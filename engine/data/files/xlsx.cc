#include "engine/data/files/xlsx.h"

#include <re2/re2.h>

#include <charconv>
#include <optional>
#include <unordered_map>
#include <utility>

#include "absl/strings/ascii.h"
#include "engine/data/files/words.h"
#include "engine/data/files/xlsx_styles.h"
#include "engine/data/files/xml_archive.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

constexpr char kWorkbookPath[] = "xl/workbook.xml";

struct SheetEntry {
  std::string name;
  std::string path;
  bool hidden = false;
};

// What all of a workbook's sheets share.
struct Workbook {
  std::vector<SheetEntry> sheets;
  std::vector<std::string> strings;
  std::vector<NumberStyle> styles;
  bool dates_from_1904 = false;
  TimeDetail detail = TimeDetail::kSeconds;
};

template <typename T>
std::optional<T> Parsed(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// pugixml passes on whatever bytes it finds, and Protobuf refuses a string that is not UTF-8.
bool IsUtf8(const std::string& text) {
  static const RE2 kAnyText("(?s).*");
  return RE2::FullMatch(text, kAnyText);
}

// Plain text, or runs of formatted text.
std::string RichText(pugi::xml_node item) {
  std::string text = Child(item, "t").text().get();
  for (const pugi::xml_node run : Children(item, "r")) text += Child(run, "t").text().get();
  return text;
}

absl::StatusOr<Workbook> ReadWorkbook(XmlArchive& archive) {
  Workbook workbook;
  std::unordered_map<std::string_view, std::string> sheet_paths;  // by relationship id
  ASSIGN_OR_RETURN(const pugi::xml_document links, archive.Read("xl/_rels/workbook.xml.rels"));
  for (const pugi::xml_node link : links.document_element()) {
    const std::string_view type = Attribute(link, "Type");
    const std::string target(Attribute(link, "Target"));
    const std::string path = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    if (type.ends_with("/worksheet")) {
      sheet_paths[Attribute(link, "Id")] = path;
    } else if (type.ends_with("/styles") && archive.Has(path)) {
      ASSIGN_OR_RETURN(const pugi::xml_document styles, archive.Read(path));
      workbook.styles = ReadNumberStyles(styles.document_element());
    } else if (type.ends_with("/sharedStrings") && archive.Has(path)) {
      ASSIGN_OR_RETURN(const pugi::xml_document strings, archive.Read(path));
      for (const pugi::xml_node item : Children(strings.document_element(), "si")) {
        workbook.strings.emplace_back(Trimmed(RichText(item)));
      }
    }
  }
  ASSIGN_OR_RETURN(const pugi::xml_document document, archive.Read(kWorkbookPath));
  const pugi::xml_node root = document.document_element();
  workbook.dates_from_1904 = Child(root, "workbookPr").attribute("date1904").as_bool();
  for (const pugi::xml_node sheet : Children(Child(root, "sheets"), "sheet")) {
    // Each path is taken once, and a chart has none.
    auto path = sheet_paths.extract(Attribute(sheet, "id"));
    if (path.empty()) continue;
    const std::string_view state = Attribute(sheet, "state");
    workbook.sheets.push_back({std::string(Attribute(sheet, "name")), std::move(path.mapped()),
                               !state.empty() && state != "visible"});
  }
  return workbook;
}

// 0 for "A7"; nullopt if the reference has no letters.
std::optional<size_t> ColumnOf(std::string_view reference) {
  size_t number = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (!absl::ascii_isupper(letter)) break;
    number = number * 26 + (letter - 'A' + 1);
  }
  return number == 0 ? std::nullopt : std::optional(number - 1);
}

struct CellText {
  std::string text;
  bool stored_number = false;
};

// Nullopt if the cell points at a string that is not there.
std::optional<CellText> ReadCell(pugi::xml_node cell, const Workbook& workbook) {
  const std::string_view type = Attribute(cell, "t");
  if (type == "inlineStr") return CellText{RichText(Child(cell, "is"))};
  const std::string value = Child(cell, "v").text().get();
  if (value.empty()) {
    // A formula that was never calculated is not a blank.
    const pugi::xml_node formula = Child(cell, "f");
    return CellText{formula && type != "str" ? Format("=%s", formula.text().get()) : ""};
  }
  if (type == "s") {
    const size_t index = Parsed<size_t>(value).value_or(SIZE_MAX);
    if (index >= workbook.strings.size()) return std::nullopt;
    return CellText{workbook.strings[index]};
  }
  if (type == "b") return CellText{value == "0" ? "FALSE" : "TRUE"};
  const std::optional<double> number = Parsed<double>(value);
  if (!number || (!type.empty() && type != "n")) return CellText{value};
  const size_t index = cell.attribute("s").as_uint();
  const NumberStyle style =
      index < workbook.styles.size() ? workbook.styles[index] : NumberStyle::kPlain;
  return CellText{StyledNumber(*number, style, workbook.dates_from_1904, workbook.detail), true};
}

absl::StatusOr<Grid> ReadGrid(std::string_view file, pugi::xml_node sheet,
                              const Workbook& workbook) {
  Grid grid;
  uint32_t line = 0;
  for (const pugi::xml_node row : Children(Child(sheet, "sheetData"), "row")) {
    line = row.attribute("r").as_uint(line + 1);
    size_t next = 0;
    for (const pugi::xml_node cell : Children(row, "c")) {
      const size_t column = ColumnOf(Attribute(cell, "r")).value_or(next);
      const std::optional<CellText> content = ReadCell(cell, workbook);
      if (!content || column < next || !IsUtf8(content->text)) {
        return Refusal("%s is damaged.", Place(file, line));
      }
      next = column + 1;
      // Formatting alone can stretch a row to the sheet's last column.
      if (Trimmed(content->text).empty()) continue;
      while (grid.OpenWidth() < column && !grid.overflowed()) grid.Add("");
      grid.Add(content->text, content->stored_number);
      if (grid.overflowed()) break;
    }
    RETURN_IF_ERROR(grid.EndRow(file, line));
  }
  return grid;
}

absl::Status KeepWanted(std::string_view file, std::string_view name,
                        std::vector<SheetEntry>& sheets) {
  if (name.empty()) {
    std::erase_if(sheets, [](const SheetEntry& sheet) { return sheet.hidden; });
    return absl::OkStatus();
  }
  std::vector<std::string> names;
  for (const SheetEntry& sheet : sheets) {
    if (IsOneOf(Trimmed(sheet.name), {&name, 1})) {
      sheets = {sheet};
      return absl::OkStatus();
    }
    if (names.size() < kMaxSheetsListed) names.push_back(Quoted(sheet.name));
  }
  return Refusal("%s has no sheet %s. Give --sheet one of %s.", file, Quoted(name), Listed(names));
}

}  // namespace

absl::StatusOr<std::vector<Worksheet>> ReadWorksheets(const NamedBytes& file, std::string_view name,
                                                      TimeDetail detail) {
  ASSIGN_OR_RETURN(XmlArchive archive, XmlArchive::Open(file));
  if (archive.Has("content.xml") || archive.Has("xl/workbook.bin")) {
    return Refusal("%s is an .ods or .xlsb workbook. Save it as xlsx or CSV.", file.name);
  }
  if (!archive.Has(kWorkbookPath)) {
    return Refusal("%s is a zip archive, not an xlsx workbook. Unpack it first.", file.name);
  }
  ASSIGN_OR_RETURN(Workbook workbook, ReadWorkbook(archive));
  workbook.detail = detail;
  RETURN_IF_ERROR(KeepWanted(file.name, Trimmed(name), workbook.sheets));
  std::vector<Worksheet> worksheets;
  size_t bytes = 0;
  for (const SheetEntry& sheet : workbook.sheets) {
    ASSIGN_OR_RETURN(const pugi::xml_document document, archive.Read(sheet.path));
    ASSIGN_OR_RETURN(Grid grid, ReadGrid(file.name, document.document_element(), workbook));
    // Gaps and shared strings make a grid larger than its XML.
    bytes += grid.Bytes();
    if (bytes > kMaxFileBytes) {
      return Refusal("%s holds over %d MiB of cells. Choose one sheet with --sheet.", file.name,
                     kMaxFileBytes / kMebibyte);
    }
    if (grid.size() > 0) worksheets.push_back({sheet.name, std::move(grid)});
  }
  return worksheets;
}

}  // namespace furrow::files
