#include "engine/data/files/cells/dates.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

constexpr std::string_view kMissingDates[] = {"-999", "-9999"};

struct OrderName {
  DateOrder order;
  std::optional<Date> DateText::* reading;
  std::string_view flag;
  std::string_view first;
};

constexpr std::array<OrderName, 3> kOrders = {
    {{DateOrder::kDayFirst, &DateText::day_first, "dmy", "day"},
     {DateOrder::kMonthFirst, &DateText::month_first, "mdy", "month"},
     {DateOrder::kYearFirst, &DateText::year_first, "ymd", "year"}}};

// A column's dates under one order.
struct OrderTrial {
  void Add(std::optional<Date> date) {
    misfits += date ? 0 : 1;
    if (date && last && *date != *last) steps.push_back(std::abs((*date - *last).count()));
    if (date) last = date;
  }

  int64_t UsualStep() {
    if (steps.empty()) return 0;
    std::ranges::nth_element(steps, steps.begin() + (steps.size() - 1) / 2);
    return steps[(steps.size() - 1) / 2];
  }

  const OrderName* name;
  size_t misfits = 0;
  std::optional<Date> last;
  std::vector<int64_t> steps;  // in days
};

bool HasEarlyMark(std::string_view text) {
  return std::ranges::any_of(text.substr(0, 3),
                             [](char byte) { return byte == '/' || byte == '.' || byte == '-'; });
}

// Misread, a step of a day becomes one of a month or a year.
const OrderName* OrderOfSeries(std::vector<OrderTrial>& trials) {
  std::vector<std::pair<int64_t, const OrderName*>> steps;
  steps.reserve(trials.size());
  for (OrderTrial& trial : trials) steps.emplace_back(trial.UsualStep(), trial.name);
  std::ranges::sort(steps);
  return steps[0].first > 0 && 3 * steps[0].first <= steps[1].first ? steps[0].second : nullptr;
}

absl::Status TwoWays(const DateText& text, const Sheet& sheet, size_t row, size_t column) {
  std::vector<std::string> ways;
  for (const OrderName& name : kOrders) {
    if (const auto date = text.*name.reading)
      ways.push_back(Format("%s with --date-order %s", FormatDate(*date), name.flag));
  }
  return Refusal("%s, which is %s and %s. No date in the file settles it, so give one.",
                 sheet.Describe(row, column), Listed(std::span(ways).first(ways.size() - 1)),
                 ways.back());
}

// The one date that every order that fits gives; nullopt if they differ.
std::optional<Date> AgreedDate(const DateText& text) {
  std::optional<Date> agreed;
  for (const OrderName& name : kOrders) {
    const std::optional<Date> date = text.*name.reading;
    if (date && agreed && date != agreed) return std::nullopt;
    if (date) agreed = date;
  }
  return agreed;
}

// What a column's bare numbers count.
enum class Counting { kSerialDays, kYearAndDay, kUnixSeconds, kInDoubt };

std::optional<Date> YearAndDay(std::string_view text) {
  if (text.size() < 4 || text.size() > 7 || !std::ranges::all_of(text, absl::ascii_isdigit))
    return std::nullopt;
  const int number = std::stoi(std::string(text));
  return DateOfYearAndDay(number / 1000, number % 1000);
}

// A spreadsheet's 24001 is in 1965. From 35000 on it is in 1995 or later, when a year of two digits
// would be in the future, or else its days would jump at New Year.
Counting CountingOf(const Sheet& sheet, const Binding& binding) {
  if (binding.day_count != DayCount::kUnknown)
    return binding.day_count == DayCount::kSerial ? Counting::kSerialDays : Counting::kYearAndDay;
  bool ordinal = true;
  bool serial = true;
  double least = HUGE_VAL;
  std::optional<Date> before;
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string_view text = sheet.At(row, binding.column);
    const std::optional<double> number =
        text.size() <= 10 && text.find('-') == text.npos ? BareNumber(text) : std::nullopt;
    if (!number || ParseDateText(text)) continue;
    if (*number >= 1e8) return Counting::kUnixSeconds;
    const std::optional<Date> date = text.size() >= 5 ? YearAndDay(text) : std::nullopt;
    const bool new_year =
        date && before && *date - *before == std::chrono::days(1) && DayOfYear(*date) == 1;
    ordinal = ordinal && date;
    serial = serial && *number >= 20'000 && *number <= 60'000 && !new_year;
    least = std::min(least, *number);
    before = date;
  }
  if (!ordinal || (serial && least >= 35'000)) return Counting::kSerialDays;
  return serial ? Counting::kInDoubt : Counting::kYearAndDay;
}

class DateReader {
 public:
  DateReader(const Sheet& sheet, const Binding& binding, DateOrder order, Notes& notes,
             BadRows* bad)
      : sheet_(sheet),
        binding_(binding),
        notes_(notes),
        bad_(bad),
        counting_(binding.quantity == nullptr ? Counting::kSerialDays
                                              : CountingOf(sheet, binding)) {
    const auto* named = std::ranges::find(kOrders, order, &OrderName::order);
    order_ = named == kOrders.end() ? nullptr : named;
  }

  absl::StatusOr<std::optional<DateCell>> Read(size_t row) {
    const std::string_view text = sheet_.At(row, binding_.column);
    const bool counted = counting_ == Counting::kUnixSeconds && BareNumber(text);
    if (const std::optional<DateText> date = counted ? std::nullopt : ParseDateText(text))
      return InOrder(*date, row);
    if (IsMissingWord(text) || IsOneOf(text, kMissingDates)) return std::nullopt;
    const std::optional<Time> time = binding_.quantity == nullptr ? std::nullopt : Counted(text);
    if (!time) return Bad(row, "; expected a real date, such as 2024-03-31.");
    const Date date = std::chrono::floor<std::chrono::days>(*time);
    if (counting_ == Counting::kInDoubt) {
      const std::string& label = sheet_.columns[binding_.column].label;
      return Refusal("%s, which is %s with %s and %s with %s. Give one.",
                     sheet_.Describe(row, binding_.column), FormatDate(*YearAndDay(text)),
                     MapFlag(label, binding_.name, "yyddd"), FormatDate(date),
                     MapFlag(label, binding_.name, "serial"));
    }
    if (counting_ == Counting::kSerialDays && !std::exchange(serials_noted_, true)) {
      notes_.push_back(Format("%s, which was read as a spreadsheet's number for %s.",
                              sheet_.Describe(row, binding_.column), FormatDate(date)));
    }
    return DateCell{date, *time - date};
  }

 private:
  absl::StatusOr<std::optional<DateCell>> Bad(size_t row, const std::string& complaint) const {
    RETURN_IF_ERROR(sheet_.Refuse(row, binding_.column, binding_.name, complaint, bad_));
    return std::nullopt;
  }

  std::optional<Time> Counted(std::string_view text) const {
    if (counting_ == Counting::kYearAndDay) return YearAndDay(text);
    const double number = BareNumber(text).value_or(-1);
    if (counting_ == Counting::kUnixSeconds) {
      if (number < 0 || number > 1e10) return std::nullopt;
      return Time(std::chrono::seconds(std::llround(number)) + sheet_.unix_time_offset);
    }
    // The range, 1954 to 2064, rules out a year or a count.
    return number < 20'000 || number > 60'000 ? std::nullopt
                                              : FromSerial(number, sheet_.dates_from_1904);
  }

  absl::StatusOr<std::optional<DateCell>> InOrder(const DateText& text, size_t row) const {
    std::optional<Date> date = order_ == nullptr ? AgreedDate(text) : text.*order_->reading;
    // A year of four digits leaves no doubt about where it stands.
    if (!date && order_ != nullptr && text.certain) date = text.day_first;
    if (date) return DateCell{*date, text.time_of_day, text.fine};
    if (order_ == nullptr) return TwoWays(text, sheet_, row, binding_.column);
    return Bad(row, Format(", but the dates are read with the %s first (--date-order %s).",
                           order_->first, order_->flag));
  }

  const Sheet& sheet_;
  const Binding& binding_;
  Notes& notes_;
  BadRows* bad_;
  Counting counting_;
  const OrderName* order_;
  bool serials_noted_ = false;
};

}  // namespace

DateOrder OrderShown(const Sheet& sheet, size_t column, bool series, Notes& notes) {
  std::vector<OrderTrial> trials = {{&kOrders[0]}, {&kOrders[1]}, {&kOrders[2]}};
  std::optional<DateText> first;
  std::string_view before;
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string_view text = sheet.At(row, column);
    // Only a date that starts with one or two digits and a mark can tell.
    if (!HasEarlyMark(text) || text == std::exchange(before, text)) continue;
    const std::optional<DateText> date = ParseDateText(text);
    if (!date || date->certain) continue;
    if (!first) first = date;
    for (OrderTrial& trial : trials) trial.Add(*date.*trial.name->reading);
  }
  if (!first) return DateOrder::kUnknown;
  const size_t fewest = std::ranges::min(trials, {}, &OrderTrial::misfits).misfits;
  std::erase_if(trials, [&](const OrderTrial& trial) { return trial.misfits > fewest; });
  // Unless nothing else fits, no country writes 03.04.2024 month first, nor a year first in
  // 24/03/10 outside a logger's series.
  const auto rule_out = [&](DateOrder order) {
    if (trials.size() > 1)
      std::erase_if(trials, [&](const OrderTrial& trial) { return trial.name->order == order; });
  };
  if (first->mark == '.') rule_out(DateOrder::kMonthFirst);
  if (first->mark != '-' && !series) rule_out(DateOrder::kYearFirst);
  if (trials.size() == 1 || fewest > 0) return trials.front().name->order;

  const OrderName* closest = series ? OrderOfSeries(trials) : nullptr;
  if (closest == nullptr) return DateOrder::kUnknown;
  notes.push_back(
      Format("%s: read the dates with the %s first, as only then do they make a series.",
             sheet.file, closest->first));
  return closest->order;
}

absl::StatusOr<DateCells> ReadDates(const Sheet& sheet, const Binding& binding, DateOrder order,
                                    Notes& notes, BadRows* bad) {
  if (order == DateOrder::kUnknown)
    order = OrderShown(sheet, binding.column, /*series=*/false, notes);
  DateReader reader(sheet, binding, order, notes, bad);
  DateCells dates(sheet.rows.size());
  for (size_t row = 0; row < dates.size(); ++row) {
    ASSIGN_OR_RETURN(dates[row], reader.Read(row));
  }
  return dates;
}

}  // namespace furrow::files
