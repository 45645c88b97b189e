#include "clients/cli/remote/joining.h"

namespace furrow {

void PlaceCells(Table part, size_t first, Table& whole) {
  for (const Column& column : part.columns()) {
    const auto place = [&]<typename T>(const std::vector<T>& /*cells*/) {
      T* to = whole.Edit<T>(column.name).data() + first;
      for (T& cell : part.Edit<T>(column.name)) {
        if (IsPresent(cell)) *to = std::move(cell);
        ++to;
      }
    };
    std::visit(place, column.cells);
  }
}

void AppendDays(Table part, Table& whole) {
  const size_t first = whole.size();
  whole.Resize(first + part.size());
  PlaceCells(std::move(part), first, whole);
}

void PlaceResults(Results part, size_t first, Results& whole) {
  const size_t count = part.reports.size();
  if (count == whole.reports.size()) {
    whole = std::move(part);
    return;
  }
  Rows& values = whole.values;
  for (size_t row = 0; row < count; ++row) {
    MoveError(first, 0, part.reports[row]);
    whole.reports[first + row] = std::move(part.reports[row]);
    values.day_starts[first + row + 1] = values.days.size() + part.values.day_starts[row + 1];
  }
  PlaceCells(std::move(part.values.fields), first, values.fields);
  PlaceCells(std::move(part.values.extra), first, values.extra);
  PlaceCells(std::move(part.assumed), first, whole.assumed);
  AppendDays(std::move(part.values.days), values.days);
}

void MoveError(size_t rows, size_t days, RowReport& report) {
  if (!report.error) return;
  auto moved = std::make_unique<Problem>(*report.error);
  moved->row = moved->row.value_or(0) + rows;
  if (moved->day) *moved->day += days;
  report.error = std::move(moved);
}

}  // namespace furrow
