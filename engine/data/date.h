#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace furrow {

// A calendar day, in no time zone.
using Date = std::chrono::sys_days;

// As ParseDate, with Date::min() for what is no date.
Date DateOrMin(std::string_view text);

// Reads exactly YYYY-MM-DD, the one spelling that tables and messages hold. Inline, since GCC
// returns an optional through memory, which takes as long as the reading.
inline std::optional<Date> ParseDate(std::string_view text) {
  const Date date = DateOrMin(text);
  return date == Date::min() ? std::nullopt : std::optional(date);
}

std::string FormatDate(Date date);

// 1 on 1 January.
int DayOfYear(Date date);

}  // namespace furrow
