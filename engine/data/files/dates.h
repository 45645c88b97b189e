#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/date_text.h"
#include "engine/data/files/mapping.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheet.h"

namespace furrow::files {

struct DateCell {
  Date date;
  std::chrono::seconds time_of_day;  // up to 24:00
  FineTime fine;
};

// Missing where the cell is.
using DateCells = std::vector<std::optional<DateCell>>;

// The order that the first date to fit only one order shows, in any column of a date quantity.
DateOrder OrderShown(const Sheet& sheet, std::span<const Binding> bindings);

// Fails on a cell that is no date, or that reads two ways when nothing settles the order.
absl::StatusOr<DateCells> ReadDates(const Sheet& sheet, const Binding& binding, DateOrder order,
                                    Notes& notes);

// The dates of a sheet that has `year`, `month` and `day` columns; none if it has not.
absl::StatusOr<DateCells> ReadSplitDates(const Sheet& sheet);

// Adds the times of day from a `time` or `hour` column, if the sheet has one beside its dates.
void AddTimesOfDay(const Sheet& sheet, DateCells& dates);

}  // namespace furrow::files
