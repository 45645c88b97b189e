#include "server/datasets/scan.h"

#include <algorithm>
#include <set>

#include "engine/data/files/text/csv_line.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "engine/tasks/task.h"
#include "server/datasets/row_keys.h"
#include "server/datasets/stored_table.h"

namespace furrow {
namespace {

absl::Status OkIfEnded(const absl::Status& scan) {
  return scan == EndOfScan() ? absl::OkStatus() : scan;
}

Table RowsOfSegment(Table table, const Segment& segment, std::span<const size_t> rows) {
  if (rows.size() == table.size()) return table;
  std::vector<size_t> within(rows.begin(), rows.end());
  for (size_t& row : within) row -= segment.first_row;
  return table.Select(within);
}

// A removed row may be the only one that had a value in a column.
bool KeepsColumn(const DatasetRecord& dataset, const Table& table, const Column& column) {
  return dataset.removed_rows == 0 || FirstValue(table, column) < table.size();
}

absl::StatusOr<std::vector<std::string>> ColumnsOfRows(DatasetStore& store,
                                                       const DatasetRecord& dataset) {
  std::vector<std::string> names;
  std::set<std::string> kept;
  RETURN_IF_ERROR(ForEachLivePart(store, dataset, [&](const Table& part, auto /*rows*/) {
    for (const Column& column : part.columns()) {
      if (std::ranges::find(names, column.name) == names.end()) names.push_back(column.name);
      if (KeepsColumn(dataset, part, column)) kept.insert(column.name);
    }
    return absl::OkStatus();
  }));
  std::erase_if(names, [&](const std::string& name) { return !kept.contains(name); });
  return names;
}

Table BySiteAndDate(const Table& table, const Schema& schema) {
  const std::span<const std::string> dates = table.Get<std::string>(quantity::kDate.name);
  std::vector<size_t> order;
  for (std::vector<size_t>& site : LinesOfRows(table, schema)) {
    if (!dates.empty()) {
      std::ranges::stable_sort(site, [&](size_t a, size_t b) { return dates[a] < dates[b]; });
    }
    order.insert(order.end(), site.begin(), site.end());
  }
  return table.Select(order);
}

void WriteCsvRows(const Table& table, const std::vector<std::string>& names, CsvWriter& csv) {
  std::vector<const Column*> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(table.Find(name));
  for (size_t row = 0; row < table.size() && !columns.empty(); ++row) {
    for (const Column* column : columns) {
      if (column == nullptr) {
        csv.AddEmpty(1);
      } else {
        csv.Add(*column, row);
      }
    }
    csv.EndLine();
  }
}

}  // namespace

absl::Status ForEachSegment(DatasetStore& store, const DatasetRecord& dataset, size_t first_row,
                            const std::function<absl::Status(const Segment&)>& visit) {
  while (first_row < dataset.rows) {
    ASSIGN_OR_RETURN(const std::vector<Segment> page, store.Segments(dataset, first_row));
    for (const Segment& segment : page) {
      const bool keyed = segment.row_keys.size() == segment.rows * RowKeys::kEntryBytes;
      if (segment.first_row != first_row || segment.rows > dataset.rows - first_row ||
          !(keyed || segment.row_keys.empty())) {
        return DatasetDamaged(dataset, "some of its rows are missing");
      }
      RETURN_IF_ERROR(visit(segment));
      first_row += segment.rows;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Table> ReadSegment(DatasetStore& store, const DatasetRecord& dataset,
                                  const Segment& segment) {
  ASSIGN_OR_RETURN(const std::string bytes, store.ReadTable(dataset, segment));
  return DecodeTable(dataset, bytes, segment.rows);
}

absl::Status EndOfScan() { return absl::OutOfRangeError("the scan has ended"); }

absl::Status ForEachLivePart(DatasetStore& store, const DatasetRecord& dataset,
                             const PartVisitor& visit) {
  ASSIGN_OR_RETURN(const std::vector<RowState> states, store.RowStates(dataset));
  return OkIfEnded(ForEachSegment(store, dataset, 0, [&](const Segment& segment) -> absl::Status {
    std::vector<size_t> live;
    for (size_t row = segment.first_row; row < segment.first_row + segment.rows; ++row) {
      if (states[row] == RowState::kLive) live.push_back(row);
    }
    if (live.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(Table table, ReadSegment(store, dataset, segment));
    return visit(RowsOfSegment(std::move(table), segment, live), live);
  }));
}

absl::Status ForEachPartOf(DatasetStore& store, const DatasetRecord& dataset,
                           std::span<const size_t> rows, const PartVisitor& visit) {
  while (!rows.empty()) {
    ASSIGN_OR_RETURN(const Segment segment, store.SegmentOf(dataset, rows.front()));
    ASSIGN_OR_RETURN(Table table, ReadSegment(store, dataset, segment));
    const std::span<const size_t> within(
        rows.begin(), std::ranges::lower_bound(rows, segment.first_row + segment.rows));
    const absl::Status visited = visit(RowsOfSegment(std::move(table), segment, within), within);
    if (!visited.ok()) return OkIfEnded(visited);
    rows = rows.subspan(within.size());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<size_t>> NextLiveRows(DatasetStore& store, const DatasetRecord& dataset,
                                                 size_t first_row, size_t count) {
  std::vector<size_t> live;
  // The steps double, to pass an undone upload in a few.
  for (size_t step = count; live.size() < count && first_row < dataset.rows; step *= 2) {
    const RowRange range = {first_row, std::min(step, dataset.rows - first_row)};
    ASSIGN_OR_RETURN(const std::vector<RowState> states, store.RowStates(dataset, range));
    for (size_t i = 0; i < range.rows && live.size() < count; ++i) {
      if (states[i] == RowState::kLive) live.push_back(first_row + i);
    }
    first_row += range.rows;
  }
  return live;
}

absl::StatusOr<Table> ReadDataset(DatasetStore& store, const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  Table whole(dataset.LiveRows());
  size_t filled = 0;
  RETURN_IF_ERROR(ForEachLivePart(store, dataset, [&](const Table& part, auto /*rows*/) {
    CopyRows(part, whole, filled);
    filled += part.size();
    return absl::OkStatus();
  }));
  std::vector<std::string> emptied;
  for (const Column& column : whole.columns()) {
    if (!KeepsColumn(dataset, whole, column)) emptied.push_back(column.name);
  }
  for (const std::string& name : emptied) whole.Remove(name);
  if (task->inputs.series()) return BySiteAndDate(whole, task->inputs);
  return whole;
}

absl::Status WriteDatasetCsv(DatasetStore& store, const DatasetRecord& dataset,
                             const std::function<absl::Status(std::string_view)>& write) {
  // A pass of its own, as later rows may have brought columns that these never had.
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ColumnsOfRows(store, dataset));
  RETURN_IF_ERROR(write(CsvLine(names)));
  CsvWriter csv;
  return ForEachLivePart(store, dataset, [&](const Table& part, auto /*rows*/) {
    csv.Clear();
    WriteCsvRows(part, names, csv);
    return write(csv.text());
  });
}

}  // namespace furrow
