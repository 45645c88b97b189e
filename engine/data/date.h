#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace furrow {

// A calendar day, in no time zone.
using Date = std::chrono::sys_days;

// Reads exactly YYYY-MM-DD, the one spelling that tables and messages hold.
std::optional<Date> ParseDate(std::string_view text);

std::string FormatDate(Date date);

// 1 on 1 January.
int DayOfYear(Date date);

}  // namespace furrow
