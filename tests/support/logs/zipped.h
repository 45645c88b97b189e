#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace furrow {

// Bytes by name.
using Entries = std::map<std::string, std::string>;

std::string Zipped(const Entries& entries);

// An xlsx file. The sheets, given as their rows' XML, are called S0, S1 and so on. Cell styles 1 to
// 4 are a date, a custom date, a percentage, and a number with a unit.
std::string Workbook(const std::vector<std::string>& sheets, std::string_view properties = "");

}  // namespace furrow
