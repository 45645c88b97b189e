#include "engine/data/files/dates.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "engine/data/files/number_text.h"
#include "engine/data/files/words.h"

namespace furrow::files {
namespace {

constexpr std::string_view kTimeHeaders[] = {"time", "hour", "uhrzeit", "zeit"};
constexpr std::string_view kMissingDates[] = {"-999", "-9999"};

DateOrder OrderShownIn(const Sheet& sheet, size_t column) {
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string_view text = sheet.At(row, column);
    // Only a date that starts with one or two digits and a mark can tell.
    if (text.find_first_of("/.-") > 2) continue;
    const std::optional<DateText> date = ParseDateText(text);
    if (date && !date->month_first) return DateOrder::kDayFirst;
    if (date && !date->day_first) return DateOrder::kMonthFirst;
  }
  return DateOrder::kUnknown;
}

std::optional<double> BareNumber(std::string_view text) {
  const std::optional<NumberText> number = ParseNumberText(text);
  if (!number || !number->suffix.empty()) return std::nullopt;
  return std::isnan(number->with_point) ? number->with_comma : number->with_point;
}

// A spreadsheet's date that lost its format. The range, 1954 to 2064, rules out a year or a count.
std::optional<DateCell> SerialDate(std::string_view text) {
  const std::optional<double> days = BareNumber(text);
  if (!days || *days < 20000 || *days > 60000) return std::nullopt;
  const Time time = *FromSerial(*days, /*from_1904=*/false);
  const Date date = std::chrono::floor<std::chrono::days>(time);
  return DateCell{date, time - date};
}

absl::StatusOr<DateCell> InOrder(const DateText& text, DateOrder order, const Sheet& sheet,
                                 size_t row, size_t column) {
  if (order == DateOrder::kUnknown && text.day_first != text.month_first && !text.dotted) {
    return Refusal(
        "%s, which is %s with --date-order dmy and %s with --date-order mdy. No date in the file "
        "settles it, so give one.",
        sheet.Describe(row, column), FormatDate(*text.day_first), FormatDate(*text.month_first));
  }
  const bool month_first = order == DateOrder::kMonthFirst;
  const std::optional<Date> date = month_first ? text.month_first : text.day_first;
  if (!date) {
    return Refusal("%s, but the dates are read with the %s first (--date-order %s).",
                   sheet.Describe(row, column), month_first ? "month" : "day",
                   month_first ? "mdy" : "dmy");
  }
  return DateCell{*date, text.time_of_day, text.fine};
}

std::optional<std::chrono::seconds> TimeOrHour(std::string_view text) {
  const std::optional<double> hour = BareNumber(text);
  if (!hour) return ParseTimeOfDay(text);
  if (*hour < 0 || *hour > 24 || *hour != std::trunc(*hour)) return std::nullopt;
  return std::chrono::hours(std::lround(*hour));
}

}  // namespace

DateOrder OrderShown(const Sheet& sheet, std::span<const Binding> bindings) {
  for (const Binding& binding : bindings) {
    if (binding.quantity == nullptr || binding.quantity->kind != Kind::kDate) continue;
    const DateOrder order = OrderShownIn(sheet, binding.column);
    if (order != DateOrder::kUnknown) return order;
  }
  return DateOrder::kUnknown;
}

absl::StatusOr<DateCells> ReadDates(const Sheet& sheet, const Binding& binding, DateOrder order,
                                    Notes& notes) {
  const size_t column = binding.column;
  if (order == DateOrder::kUnknown) order = OrderShownIn(sheet, column);
  DateCells dates(sheet.rows.size());
  bool serials_noted = false;
  for (size_t row = 0; row < dates.size(); ++row) {
    const std::string_view text = sheet.At(row, column);
    if (const std::optional<DateText> date = ParseDateText(text)) {
      const absl::StatusOr<DateCell> cell = InOrder(*date, order, sheet, row, column);
      if (!cell.ok()) return cell.status();
      dates[row] = *cell;
      continue;
    }
    if (IsMissingWord(text) || IsOneOf(text, kMissingDates)) continue;
    if (binding.quantity != nullptr) dates[row] = SerialDate(text);
    if (!dates[row]) {
      return Refusal("%s; expected a real date, such as 2024-03-31.", sheet.Describe(row, column));
    }
    if (!std::exchange(serials_noted, true)) {
      notes.push_back(Format("%s, which was read as a spreadsheet's number for %s.",
                             sheet.Describe(row, column), FormatDate(dates[row]->date)));
    }
  }
  return dates;
}

absl::StatusOr<DateCells> ReadSplitDates(const Sheet& sheet) {
  std::vector<size_t> columns;
  for (const std::string_view header : {"year", "month", "day"}) {
    const auto found = std::ranges::find_if(sheet.columns, [header](const SheetColumn& column) {
      return IsOneOf(column.header, {&header, 1});
    });
    if (found == sheet.columns.end()) return DateCells();
    columns.push_back(found - sheet.columns.begin());
  }
  DateCells dates;
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string text = Format("%s-%s-%s", sheet.At(row, columns[0]),
                                    sheet.At(row, columns[1]), sheet.At(row, columns[2]));
    const std::optional<DateText> date = ParseDateText(text);
    if (!date || !date->day_first || sheet.At(row, columns[0]).size() != 4) {
      return Refusal("%s: year, month and day are %s; expected a real date, such as 2024-03-31.",
                     Place(sheet.file, sheet.grid.Line(sheet.rows[row])), Quoted(text));
    }
    dates.emplace_back(DateCell{*date->day_first, {}});
  }
  return dates;
}

void AddTimesOfDay(const Sheet& sheet, DateCells& dates) {
  for (size_t column = 0; column < sheet.columns.size(); ++column) {
    if (!IsOneOf(sheet.columns[column].header, kTimeHeaders)) continue;
    std::vector<std::chrono::seconds> times;
    while (times.size() < dates.size()) {
      const auto time = TimeOrHour(sheet.At(times.size(), column));
      if (!time) break;
      times.push_back(*time);
    }
    if (times.size() < dates.size()) continue;
    for (size_t row = 0; row < dates.size(); ++row) {
      if (dates[row] && dates[row]->time_of_day.count() == 0) dates[row]->time_of_day = times[row];
    }
    return;
  }
}

}  // namespace furrow::files
