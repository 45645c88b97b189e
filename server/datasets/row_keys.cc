#include "server/datasets/row_keys.h"

#include <algorithm>

#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

// With its length first, so that no two lists of texts give the same bytes.
void AppendField(std::string_view text, std::string& fields) {
  fields.append(std::to_string(text.size())).append(":").append(text);
}

std::string KeyText(const std::vector<const Column*>& key, size_t row) {
  constexpr std::string_view kMidnight = " 00:00:00";
  std::string fields;
  for (const Column* column : key) {
    std::string text = column->TextAt(row);
    // The readers leave the time of day out where every row's is midnight.
    if (column == key.back() && text.ends_with(kMidnight))
      text.resize(text.size() - kMidnight.size());
    AppendField(text, fields);
  }
  return fields;
}

std::string ValueText(const Table& table, std::string_view name, size_t row) {
  const Column* column = table.Find(name);
  return column == nullptr ? "" : column->TextAt(row);
}

}  // namespace

RowKeys::RowKeys(const Task& task, const Table& table)
    : table_(table),
      days_(task.inputs.series()),
      id_(table.Find(quantity::kId.name)),
      job_id_(table.Find(kJobIdColumn)),
      machine_(table.Find(quantity::kMachineId.name)),
      time_(table.Find(days_ ? quantity::kDate.name : kStartTimeColumn)) {
  if (!days_ && task.row_kind != RowKind::kFieldJob) time_ = nullptr;
  if (time_ == nullptr) return;
  // By name and without absent values, so that neither the columns' order nor an empty one counts.
  std::vector<const Column*> columns;
  for (const Column& column : table.columns()) columns.push_back(&column);
  std::ranges::sort(columns, {}, &Column::name);
  entries_.reserve(table.size() * kEntryBytes);
  for (size_t row = 0; row < table.size(); ++row) {
    const std::vector<const Column*> key = KeyColumns(row);
    if (key.empty()) {
      entries_.append(kEntryBytes, '\0');
      continue;
    }
    std::string values;
    for (const Column* column : columns) {
      if (!column->Has(row) || std::ranges::count(key, column) > 0) continue;
      AppendField(column->name, values);
      AppendField(column->TextAt(row), values);
    }
    entries_.append(Sha256(KeyText(key, row)), 0, kKeyBytes);
    entries_.append(Sha256(values), 0, kEntryBytes - kKeyBytes);
  }
}

std::vector<const Column*> RowKeys::KeyColumns(size_t row) const {
  const auto has = [row](const Column* column) { return column != nullptr && column->Has(row); };
  std::vector<const Column*> key = {machine_, has(job_id_) ? job_id_ : id_, time_};
  // A table without ids is one site.
  if (days_) key = has(id_) ? std::vector{id_, time_} : std::vector{time_};
  if (!std::ranges::all_of(key, has)) key.clear();
  return key;
}

std::string DescribeCells(std::span<const Column* const> columns, size_t row) {
  std::vector<std::string> parts;
  for (const Column* column : columns) {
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
      if (here == there || std::ranges::count(KeyColumns(row), column.name, &Column::name) > 0)
        continue;
      return Format("%s is %s here and %s there", Quoted(column.name), shown(here), shown(there));
    }
  }
  return "its values differ";
}

}  // namespace furrow
