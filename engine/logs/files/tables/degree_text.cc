#include "engine/logs/files/tables/degree_text.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"

namespace furrow::logs {
namespace {

bool IsPlainCoordinate(std::string_view text) {
  return !absl::ascii_isalpha(text.front()) && absl::ascii_isdigit(text.back()) &&
         std::ranges::all_of(text, [](char byte) { return byte > ' ' && byte <= '~'; });
}

// Nullopt unless it is whole degrees and minutes, perhaps with seconds.
std::optional<double> Sexagesimal(std::span<const std::string> parts) {
  double degrees = 0;
  double size = 1;
  for (const std::string& part : parts) {
    const std::optional<double> value = files::BareNumber(absl::StrReplaceAll(part, {{",", "."}}));
    const bool last = &part == &parts.back();
    if (!value || *value < 0 || (size < 1 && *value >= 60) ||
        (!last && *value != std::floor(*value)))
      return std::nullopt;
    degrees += *value * size;
    size /= 60;
  }
  return degrees;
}

// `hemispheres` has the positive letter and then the negative. What it cannot read stays as it is.
void AddCoordinate(std::string_view written, bool stored, std::string_view hemispheres,
                   files::Grid& grid) {
  std::string_view text = written;
  bool negative = false;
  for (const bool front : {true, false}) {
    if (text.empty()) break;
    const size_t letter = hemispheres.find(absl::ascii_toupper(front ? text.front() : text.back()));
    if (letter == std::string_view::npos) continue;
    negative = letter == 1;
    text = files::Trimmed(text.substr(front ? 1 : 0, text.size() - 1));
    break;
  }
  if (text.starts_with('-')) {
    negative = true;
    text.remove_prefix(1);
  }
  const std::string spaced = absl::StrReplaceAll(
      std::string(text), {{"°", " "}, {"º", " "}, {"'", " "}, {"′", " "}, {"\"", " "}, {"″", " "}});
  const std::vector<std::string> parts = absl::StrSplit(spaced, ' ', absl::SkipEmpty());
  if (parts.size() == 1 && files::BareNumber(parts.front()))
    return grid.Add((negative ? "-" : "") + parts.front(), stored);
  const std::optional<double> degrees =
      parts.size() == 2 || parts.size() == 3 ? Sexagesimal(parts) : std::nullopt;
  if (!degrees) return grid.Add(written, stored);
  grid.Add(ExactNumber(negative ? -*degrees : *degrees), /*stored_number=*/true);
}

}  // namespace

absl::StatusOr<std::optional<files::Sheet>> AsPlainNumbers(const Source& coordinates) {
  const files::Sheet& cells = coordinates.cells;
  const size_t count = cells.rows.size();
  size_t plain = 0;
  while (plain < count && IsPlainCoordinate(cells.At(plain, 0))) ++plain;
  if (plain == count) return std::nullopt;
  files::Sheet numbers{
      .file = cells.file, .columns = cells.columns, .points_are_decimal = cells.points_are_decimal};
  for (size_t row = 0; row < count; ++row) {
    AddCoordinate(cells.At(row, 0), cells.IsStoredNumber(row, 0),
                  coordinates.meaning.field == Field::kLatitude ? "NS" : "EW", numbers.grid);
    RETURN_IF_ERROR(numbers.grid.EndRow(cells.file, cells.Line(row)));
    numbers.rows.push_back(row);
  }
  return numbers;
}

}  // namespace furrow::logs
