#pragma once

#include <optional>
#include <string_view>

#include "engine/data/units.h"

namespace furrow::files {

// A cell's number under each decimal mark; absent under a mark that cannot have written it.
// "1.5" has one reading, "12" two equal ones, and "1.234" two that differ.
struct NumberText {
  double with_point;
  double with_comma;
  std::string_view suffix;  // what follows the number, such as "%" or "kPa"
};

// Nullopt unless the text starts with a finite number.
std::optional<NumberText> ParseNumberText(std::string_view text);

// A unit as people write it in a cell: "%", "(°F)", "Deg C", "MJ/m^2". Null if it is none.
const Unit* FindWrittenUnit(std::string_view text);

// The day's mean flux of sunlight, as the day's sum that it comes to over 86,400 s. It is not in
// units.h because it converts only where a row is a day.
inline constexpr Unit kMeanFlux{"W/m2", "radiant exposure", 0.0864};

}  // namespace furrow::files
