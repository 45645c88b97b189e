#include "engine/data/rows.h"

#include <unordered_map>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"

namespace furrow {
namespace {

bool SameCell(const Column& column, size_t a, size_t b) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells))
    return (*numbers)[a] == (*numbers)[b];
  const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
  return texts == nullptr || (*texts)[a] == (*texts)[b];
}

// The line on which a row states its value of `column`, or else its first.
absl::StatusOr<size_t> StatingLine(const Table& flat, const Column& column,
                                   const std::vector<size_t>& lines) {
  size_t stating = lines.front();
  for (const size_t line : std::span(lines).subspan(1)) {
    if (SameCell(column, stating, line) || !column.Has(line)) continue;
    if (!column.Has(stating)) {
      stating = line;
      continue;
    }
    const Column* ids = flat.Find(quantity::kId.name);
    return absl::InvalidArgumentError(
        Format("site %s has two values of %s, %s and %s; give each site an id of its own",
               Quoted(ids == nullptr ? "" : ids->TextAt(line)), column.name,
               Quoted(column.TextAt(stating)), Quoted(column.TextAt(line))));
  }
  return stating;
}

// The table's own values in that column stay.
void FillGaps(const Column& column, Table& table) {
  std::visit(
      [&]<typename T>(const std::vector<T>& given) {
        const std::span<T> cells = table.Edit<T>(column.name);
        for (size_t row = 0; row < cells.size(); ++row) {
          if (!IsPresent(cells[row])) cells[row] = given[row];
        }
      },
      column.cells);
}

}  // namespace

const Quantity* Schema::Find(std::string_view name) const {
  const Quantity* field = FindQuantity(fields, name);
  return field != nullptr ? field : FindQuantity(days, name);
}

std::vector<const Quantity*> Schema::All() const {
  std::vector<const Quantity*> all(fields.begin(), fields.end());
  all.insert(all.end(), days.begin(), days.end());
  return all;
}

std::vector<std::vector<size_t>> LinesOfRows(const Table& flat, const Schema& schema) {
  std::vector<std::vector<size_t>> rows;
  const std::span<const std::string> ids = flat.Get<std::string>(quantity::kId.name);
  std::unordered_map<std::string_view, size_t> row_of_id;
  size_t row = 0;
  for (size_t line = 0; line < flat.size(); ++line) {
    if (!schema.series()) {
      row = line;
    } else if (!ids.empty() && (line == 0 || ids[line] != ids[line - 1])) {
      row = row_of_id.try_emplace(ids[line], rows.size()).first->second;
    }
    if (row == rows.size()) rows.emplace_back();
    rows[row].push_back(line);
  }
  return rows;
}

absl::StatusOr<Rows> GatherRows(const Table& flat, const Schema& schema,
                                std::span<const std::vector<size_t>> lines_of_rows) {
  Rows rows(lines_of_rows.size());
  std::vector<size_t> all_lines;
  for (const std::vector<size_t>& lines : lines_of_rows) {
    all_lines.insert(all_lines.end(), lines.begin(), lines.end());
    if (schema.series()) rows.day_starts.push_back(all_lines.size());
  }
  if (schema.series()) rows.days.Resize(all_lines.size());

  for (const Column& column : flat.columns()) {
    if (FindQuantity(schema.days, column.name) != nullptr) {
      rows.days.Put(column.Select(all_lines));
    } else if (!schema.series()) {
      const bool known = FindQuantity(schema.fields, column.name) != nullptr;
      (known ? rows.fields : rows.extra).Put(column.Select(all_lines));
    } else if (FindQuantity(schema.fields, column.name) != nullptr) {
      std::vector<size_t> stating;
      for (const std::vector<size_t>& lines : lines_of_rows) {
        ASSIGN_OR_RETURN(stating.emplace_back(), StatingLine(flat, column, lines));
      }
      rows.fields.Put(column.Select(stating));
    }
  }
  return rows;
}

std::optional<Rows> WithColumnsInPlace(const Rows& rows, const Schema& schema, Quantities own) {
  std::optional<Rows> moved;
  const auto move = [&](const std::string& name, Table Rows::* from, Table Rows::* to) {
    if (!moved) moved = rows;
    FillGaps(((*moved).*from).Take(name), (*moved).*to);
  };
  for (const Column& column : rows.extra.columns()) {
    const Quantity* field = FindQuantity(schema.fields, column.name);
    if (field != nullptr && field->numeric() && FindQuantity(own, column.name) == nullptr &&
        std::holds_alternative<std::vector<double>>(column.cells))
      move(column.name, &Rows::extra, &Rows::fields);
  }
  for (const Quantity* quantity : own) {
    if (const Column* column = rows.fields.Find(quantity->name))
      move(column->name, &Rows::fields, &Rows::extra);
  }
  return moved;
}

absl::StatusOr<Rows> GatherRows(const Table& flat, const Schema& schema) {
  return GatherRows(flat, schema, LinesOfRows(flat, schema));
}

}  // namespace furrow
