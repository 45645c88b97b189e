#include "engine/data/files/cells/date_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "engine/data/files/cells/iso_time.h"
#include "engine/data/files/cells/letter_pattern.h"
#include "engine/data/files/text/text_normalization.h"

namespace furrow::files {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

// The bounds keep other eight-digit numbers from passing as dates.
constexpr int kEarliestYear = 1700;
constexpr int kLatestYear = 2999;

bool IsInRange(Date date) {
  constexpr Date kEarliest(std::chrono::year(kEarliestYear) / 1 / 1);
  constexpr Date kLatest(std::chrono::year(kLatestYear) / 12 / 31);
  return date >= kEarliest && date <= kLatest;
}

int Digits(std::string_view text) {
  int value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

std::optional<seconds> Clock(int hour, int minute, int second) {
  const seconds time = hours(hour) + minutes(minute) + seconds(second);
  return minute < 60 && second < 60 && time <= hours(24) ? std::optional(time) : std::nullopt;
}

// From a word for UTC, and the signed hours and the minutes of an offset. Any may be empty.
std::optional<minutes> Zone(std::string_view utc, std::string_view hour, std::string_view minute) {
  if (hour.empty()) return utc.empty() ? std::nullopt : std::optional(minutes(0));
  const minutes offset = hours(Digits(hour.substr(1))) + minutes(Digits(minute));
  return hour.front() == '-' ? -offset : offset;
}

bool IsReal(const DateText& date) { return date.day_first || date.month_first || date.year_first; }

DateText Certain(std::optional<Date> date) { return {date, date, {}, date, true}; }

// YYYYMMDD, then any of HH, MM and SS.
DateText ParseCompact(std::string_view text) {
  if (text.size() < 8 || text.size() > 14 || text.size() % 2 != 0) return {};
  const auto pair = [text](size_t at) { return at < text.size() ? Digits(text.substr(at, 2)) : 0; };
  const std::optional<seconds> time = Clock(pair(8), pair(10), pair(12));
  if (!time) return {};
  DateText date = Certain(DateOf(Digits(text.substr(0, 4)), pair(4), pair(6)));
  date.time_of_day = *time;
  return date;
}

// Takes the date off the start of `text`.
DateText ConsumeDate(re2::StringPiece& text) {
  static const RE2 kYearFirst(R"((\d{4})[-/.](\d\d?)[-/.](\d\d?))");
  static const RE2 kCompact(R"((\d{4})(\d\d)(\d\d))");
  static const RE2 kYearLast(R"((\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d))");
  static const LetterPattern kDayThenName(
      R"((?:[\pL]+,? )?(\d\d?)(?:st|nd|rd|th)?[-/. ]*([\pL]{3,9})[-/., ]*(\d{4}|\d\d))");
  static const LetterPattern kNameThenDay(
      R"((?:[\pL]+,? )?([\pL]{3,9})[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d))");
  static const LetterPattern kYearThenName(R"((\d{4})[-/ ]([\pL]{3,9})[-/ ](\d\d?))");
  const std::string_view whole(text.data(), text.size());
  int first = 0;
  int second = 0;
  int third = 0;
  std::string word;
  std::string year;
  if (RE2::Consume(&text, kYearFirst, &first, &second, &third) ||
      RE2::Consume(&text, kCompact, &first, &second, &third)) {
    return Certain(DateOf(first, second, third));
  }
  if (std::string lead; RE2::Consume(&text, kYearLast, &lead, &word, &second, &year)) {
    const bool pairs = lead.size() == 2 && year.size() == 2;
    return {
        .day_first = DateOf(FullYear(Digits(year)), second, Digits(lead)),
        .month_first = DateOf(FullYear(Digits(year)), Digits(lead), second),
        .year_first = pairs ? DateOf(FullYear(Digits(lead)), second, Digits(year)) : std::nullopt,
        .mark = word.front()};
  }
  if (RE2::Consume(&text, kDayThenName.For(whole), &first, &word, &year) ||
      RE2::Consume(&text, kNameThenDay.For(whole), &word, &first, &year) ||
      RE2::Consume(&text, kYearThenName.For(whole), &year, &word, &first)) {
    return Certain(DateOf(FullYear(Digits(year)), MonthNumber(word), first));
  }
  return {};
}

DateText ParseSpelled(std::string_view text) {
  if (std::ranges::none_of(text, absl::ascii_isdigit)) return {};
  re2::StringPiece rest(text);
  DateText date = ConsumeDate(rest);
  if (rest.empty() || !IsReal(date)) return date;
  if (rest[0] == 'T' || rest[0] == ',') rest.remove_prefix(1);
  const std::optional<seconds> time =
      ParseTimeOfDay(Trimmed({rest.data(), rest.size()}), &date.fine);
  if (!time) return {};
  date.time_of_day = *time;
  return date;
}

}  // namespace

std::optional<Date> DateOf(int year, int month, int day) {
  if (year < kEarliestYear || year > kLatestYear || month < 1 || month > 12 || day < 1 || day > 31)
    return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  return date.ok() ? std::optional(Date(date)) : std::nullopt;
}

int MonthNumber(std::string name) {
  constexpr std::array<std::string_view, 24> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december",
      "januar",  "februar",  "märz",      "april",   "mai",      "juni",
      "juli",    "august",   "september", "oktober", "november", "dezember"};
  absl::AsciiStrToLower(&name);
  if (name.size() < 3) return 0;
  if (name == "mrz") return 3;
  const auto* found = std::ranges::find_if(
      kMonths, [&](std::string_view month) { return month.starts_with(name); });
  return found == kMonths.end() ? 0 : (found - kMonths.begin()) % 12 + 1;
}

std::optional<Date> DateOfYearAndDay(int year, int day_of_year) {
  if (year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
  const std::optional<Date> new_year = DateOf(year, 1, 1);
  const int days = new_year && std::chrono::year(year).is_leap() ? 366 : 365;
  if (!new_year || day_of_year < 1 || day_of_year > days) return std::nullopt;
  return *new_year + std::chrono::days(day_of_year - 1);
}

std::optional<DateText> ParseDateText(std::string_view text) {
  // Nearly every date has one of these forms, which need no regular expression.
  if (const std::optional<Date> plain = ParseDate(text); plain && IsInRange(*plain))
    return Certain(plain);
  if (const auto iso = ParseIsoTime(text); iso && iso->regular && IsInRange(iso->date)) {
    DateText date = Certain(iso->date);
    date.time_of_day = iso->time_of_day;
    date.fine = iso->fine;
    return date;
  }
  const DateText date =
      std::ranges::all_of(text, absl::ascii_isdigit) ? ParseCompact(text) : ParseSpelled(text);
  return IsReal(date) ? std::optional(date) : std::nullopt;
}

std::optional<seconds> ParseTimeOfDay(std::string_view text, FineTime* fine) {
  static const RE2 kTime(
      R"((?i)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?[ \x{202f}]*(?:([ap])(?:\.? ?m\.?)?)?)"
      R"( *(z|utc|gmt)?(?:([-+]\d\d)(?::?(\d\d))?)?)");
  int hour = 0;
  int minute = 0;
  std::string second;
  std::string half;
  std::string fraction;
  std::string utc;
  std::string zone_hours;
  std::string zone_minutes;
  if (!RE2::FullMatch(text, kTime, &hour, &minute, &second, &fraction, &half, &utc, &zone_hours,
                      &zone_minutes)) {
    return std::nullopt;
  }
  if (fine != nullptr) {
    fraction.resize(3, '0');
    *fine = {std::chrono::milliseconds(Digits(fraction)), Zone(utc, zone_hours, zone_minutes)};
  }
  if (!half.empty()) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + (half == "p" || half == "P" ? 12 : 0);
  }
  return Clock(hour, minute, Digits(second));
}

std::optional<Time> FromSerial(double days, bool from_1904) {
  // ECMA-376 part 1, 18.17.4. Serials below 61 count a 29 February 1900 that never was.
  constexpr Date kEpoch(std::chrono::year(1899) / 12 / 30);
  constexpr double kDaysTo1904 = 1462;
  constexpr double kDaysTo10000 = 2958466;
  if (from_1904) days += kDaysTo1904;
  if (std::isnan(days) || days < 61 || days >= kDaysTo10000) return std::nullopt;
  return kEpoch + seconds(std::llround(days * 86400));
}

std::string FormatTime(Time time) {
  const Date date = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::hh_mm_ss clock(time - date);
  std::string text = FormatDate(date);
  const auto append = [&text](char mark, int64_t number) {
    text += mark;
    text += static_cast<char>('0' + number / 10);
    text += static_cast<char>('0' + number % 10);
  };
  append(' ', clock.hours().count());
  append(':', clock.minutes().count());
  append(':', clock.seconds().count());
  return text;
}

}  // namespace furrow::files
