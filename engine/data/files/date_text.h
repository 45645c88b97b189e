#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "engine/data/date.h"

namespace furrow::files {

// A time as a file writes it, in no time zone.
using Time = std::chrono::sys_seconds;

enum class TimeDetail { kSeconds, kMilliseconds };

// What a time of day says beyond its whole seconds.
struct FineTime {
  std::chrono::milliseconds fraction{};
  std::optional<std::chrono::minutes> ahead_of_utc;  // if it names a zone
};

// A cell's date with the day first and with the month first. The two are equal where the spelling
// leaves no doubt, and one is missing where it names no real day.
struct DateText {
  std::optional<Date> day_first;
  std::optional<Date> month_first;
  std::chrono::seconds time_of_day{};  // up to 24:00
  bool dotted = false;                 // 03.04.2024, which no country writes month first
  FineTime fine;
};

// Nullopt unless the text is a real date, with or without a time.
std::optional<DateText> ParseDateText(std::string_view text);

// "14:30", "14:30:05" or "2:30 PM". A fraction and a zone after it go only into `fine`.
std::optional<std::chrono::seconds> ParseTimeOfDay(std::string_view text, FineTime* fine = nullptr);

// A spreadsheet's count of days; nullopt outside 1 March 1900 to the year 9999.
std::optional<Time> FromSerial(double days, bool from_1904);

// YYYY-MM-DD HH:MM:SS.
std::string FormatTime(Time time);

}  // namespace furrow::files
