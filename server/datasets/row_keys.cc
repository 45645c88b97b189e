#include "server/datasets/row_keys.h"

#include <algorithm>

#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

std::vector<const Column*> KeyColumns(std::string_view task, const Table& table) {
  const Column* id = table.Find(quantity::kId.name);
  std::vector<const Column*> columns;
  if (task == "soil-temperature") {
    // A table without ids is one site.
    if (id != nullptr) columns.push_back(id);
    columns.push_back(table.Find(quantity::kDate.name));
  } else if (task == "fuel") {
    const Column* job = table.Find(kJobIdColumn);
    columns = {table.Find(quantity::kMachineId.name), job != nullptr ? job : id,
               table.Find(kStartTimeColumn)};
  }
  if (std::ranges::count(columns, nullptr) > 0) columns.clear();
  return columns;
}

// With its length first, so that no two lists of texts give the same bytes.
void AppendField(std::string_view text, std::string& fields) {
  fields.append(std::to_string(text.size())).append(":").append(text);
}

std::string ValueText(const Table& table, std::string_view name, size_t row) {
  const Column* column = table.Find(name);
  return column == nullptr ? "" : column->TextAt(row);
}

}  // namespace

RowKeys::RowKeys(std::string_view task, const Table& table)
    : table_(table), key_columns_(KeyColumns(task, table)) {
  if (key_columns_.empty()) return;
  // By name and without absent values, so that neither the columns' order nor an empty one counts.
  std::vector<const Column*> others;
  for (const Column& column : table.columns()) {
    if (!IsKey(column.name)) others.push_back(&column);
  }
  std::ranges::sort(others, {}, &Column::name);
  entries_.reserve(table.size() * kEntryBytes);
  for (size_t row = 0; row < table.size(); ++row) {
    if (!HasKey(row)) {
      entries_.append(kEntryBytes, '\0');
      continue;
    }
    std::string values;
    for (const Column* column : others) {
      if (!column->Has(row)) continue;
      AppendField(column->name, values);
      AppendField(column->TextAt(row), values);
    }
    entries_.append(Sha256(KeyText(row)), 0, kKeyBytes);
    entries_.append(Sha256(values), 0, kEntryBytes - kKeyBytes);
  }
}

bool RowKeys::IsKey(std::string_view name) const {
  return std::ranges::count(key_columns_, name, &Column::name) > 0;
}

bool RowKeys::HasKey(size_t row) const {
  if (key_columns_.empty()) return false;
  const bool day = key_columns_.back()->name == quantity::kDate.name;
  return day ||
         std::ranges::all_of(key_columns_, [row](const Column* one) { return one->Has(row); });
}

std::string RowKeys::KeyText(size_t row) const {
  constexpr std::string_view kMidnight = " 00:00:00";
  std::string key;
  for (const Column* column : key_columns_) {
    std::string text = column->TextAt(row);
    // The readers leave the time of day out where every row's is midnight.
    if (column->name == kStartTimeColumn && text.ends_with(kMidnight)) {
      text.resize(text.size() - kMidnight.size());
    }
    if (!text.empty()) AppendField(text, key);
  }
  return key;
}

std::string RowKeys::Describe(size_t row) const {
  std::vector<std::string> parts;
  parts.reserve(key_columns_.size());
  for (const Column* column : key_columns_) {
    parts.push_back(Format("%s %s", column->name, Quoted(column->TextAt(row))));
  }
  return Listed(parts);
}

std::string RowKeys::Difference(size_t row, const Table& other, size_t other_row) const {
  const auto shown = [](const std::string& text) { return text.empty() ? "empty" : Quoted(text); };
  for (const Table* table : {&table_, &other}) {
    for (const Column& column : table->columns()) {
      const std::string here = ValueText(table_, column.name, row);
      const std::string there = ValueText(other, column.name, other_row);
      if (here == there || IsKey(column.name)) continue;
      return Format("%s is %s here and %s there", Quoted(column.name), shown(here), shown(there));
    }
  }
  return "its values differ";
}

}  // namespace furrow
