#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "engine/data/files/date_text.h"

namespace furrow::files {

// What a cell's number format says that its number means.
enum class NumberStyle { kPlain, kPercent, kDate, kTime };

// One for each cell style of a workbook's styles.xml.
std::vector<NumberStyle> ReadNumberStyles(pugi::xml_node style_sheet);

// A stored number as text that the column readers take for what it means.
std::string StyledNumber(double value, NumberStyle style, bool dates_from_1904, TimeDetail detail);

}  // namespace furrow::files
