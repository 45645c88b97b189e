#include "engine/data/date.h"

#include <algorithm>

#include "engine/data/text.h"

namespace furrow {

Date DateOrMin(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return Date::min();
  bool digits = true;
  const auto pair = [&](size_t at) {
    const auto tens = static_cast<unsigned>(text[at] - '0');
    const auto ones = static_cast<unsigned>(text[at + 1] - '0');
    digits &= std::max(tens, ones) <= 9;
    return 10 * tens + ones;
  };
  const unsigned century = pair(0);
  const unsigned year = pair(2);
  const unsigned month = pair(5);
  const unsigned day = pair(8);
  if (!digits || month < 1 || month > 12) return Date::min();
  // Counted here, since std::chrono takes three times as long and a series has a date on each row.
  static constexpr unsigned kDaysBefore[] = {0,   31,  59,  90,  120, 151, 181,
                                             212, 243, 273, 304, 334, 365};
  const unsigned leap = (year == 0 ? century : year) % 4 == 0 ? 1 : 0;
  const unsigned day_of_year = kDaysBefore[month - 1] + (month > 2 ? leap : 0) + day;
  if (day < 1 || day_of_year > kDaysBefore[month] + (month > 1 ? leap : 0)) return Date::min();
  const unsigned days =
      36524 * century + century / 4 + 365 * year + year / 4 + 1 - leap + day_of_year;
  return Date(std::chrono::year(0) / 1 / 1) + std::chrono::days(days - 1);
}

std::string FormatDate(Date date) {
  const std::chrono::year_month_day parts(date);
  const int year = static_cast<int>(parts.year());
  const auto month = static_cast<unsigned>(parts.month());
  const auto day = static_cast<unsigned>(parts.day());
  if (year < 0 || year > 9999) return Format("%04d-%02u-%02u", year, month, day);
  // Format takes several times as long, and a series has a date on each row.
  const auto digit = [](unsigned number) { return static_cast<char>('0' + number % 10); };
  return {digit(year / 1000),
          digit(year / 100),
          digit(year / 10),
          digit(year),
          '-',
          digit(month / 10),
          digit(month),
          '-',
          digit(day / 10),
          digit(day)};
}

int DayOfYear(Date date) {
  const Date new_year(std::chrono::year_month_day(date).year() / std::chrono::January / 1);
  return static_cast<int>((date - new_year).count()) + 1;
}

}  // namespace furrow
