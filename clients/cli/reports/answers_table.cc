#include <algorithm>
#include <cmath>

#include "clients/cli/io/output.h"
#include "clients/cli/reports/answers.h"
#include "clients/cli/reports/cells.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

enum class Style { kOfRow, kOfDay, kOfDaySymmetric };

// So that nothing prints as -0.0.
double WithoutMinusZero(double value) { return std::abs(value) < 0.05 ? 0 : value; }

std::string EstimateCell(const Estimate& estimate, Style style) {
  if (!IsPresent(estimate)) return "";
  if (estimate.basis == Basis::kMeasured) return Rounded(estimate.value) + " (measured)";
  // Soil temperature's intervals are symmetric, and five of them must fit on a line.
  if (style == Style::kOfDaySymmetric)
    return Format("%5.1f ±%.1f", WithoutMinusZero(estimate.value), estimate.high - estimate.value);
  if (style == Style::kOfDay) {
    return Format("%5.1f (%.1f to %.1f)", WithoutMinusZero(estimate.value),
                  WithoutMinusZero(estimate.low), WithoutMinusZero(estimate.high));
  }
  return Format("%s (%s to %s)", Rounded(estimate.value), Rounded(estimate.low),
                Rounded(estimate.high));
}

// Adds the named columns that have a value in any of the rows from `first` on.
void AddColumns(const Table& table, const std::vector<std::string>& names, size_t first,
                Style style, Sheet& sheet) {
  for (const std::string& name : names) {
    const Column* column = table.Find(name);
    if (column == nullptr) continue;
    const auto* estimates = std::get_if<std::vector<Estimate>>(&column->cells);
    std::vector<std::string> cells = {name};
    for (size_t row = first; cells.size() < sheet.size(); ++row) {
      cells.push_back(estimates != nullptr ? EstimateCell((*estimates)[row], style)
                                           : PlainCell(*column, row, Rounded));
    }
    if (std::ranges::count(cells, "") + 1 == std::ssize(cells)) continue;
    for (size_t i = 0; i < sheet.size(); ++i) sheet[i].push_back(std::move(cells[i]));
  }
}

void WriteSite(const Answers& answers, size_t row, std::ostream& out) {
  const Rows& values = answers.results.values;
  const size_t days = values.day_starts[row + 1] - values.day_starts[row];
  if (row > 0) out << '\n';
  if (!answers.ids[row].empty()) out << "site " << Printable(answers.ids[row]) << '\n';
  if (days == 0) return;
  Sheet daily(days + 1);
  AddColumns(values.days, answers.day_columns, values.day_starts[row],
             answers.decision ? Style::kOfDay : Style::kOfDaySymmetric, daily);
  WriteAligned(daily, /*key_columns=*/1, out);

  Sheet summary(2);
  AddColumns(values.fields, answers.columns, row, Style::kOfRow, summary);
  if (summary.front().empty()) return;
  out << '\n';
  WriteAligned(summary, /*key_columns=*/1, out);
}

// A plan has dozens of results, so a few plans read best as columns.
constexpr size_t kMostSideBySide = 4;

Sheet Transposed(const Sheet& sheet) {
  Sheet turned(sheet.front().size());
  for (const std::vector<std::string>& line : sheet) {
    for (size_t column = 0; column < line.size(); ++column) turned[column].push_back(line[column]);
  }
  return turned;
}

}  // namespace

void WriteAnswersAsTable(const Answers& answers, std::ostream& out) {
  if (!answers.day_columns.empty()) {
    for (size_t row = 0; row < answers.ids.size(); ++row) WriteSite(answers, row, out);
    return;
  }
  Sheet sheet = {{"id"}};
  for (const std::string& id : answers.ids) sheet.push_back({id});
  AddColumns(answers.results.values.fields, answers.columns, 0, Style::kOfRow, sheet);
  WriteAligned(
      answers.decision && answers.ids.size() <= kMostSideBySide ? Transposed(sheet) : sheet,
      /*key_columns=*/1, out);
}

}  // namespace furrow
