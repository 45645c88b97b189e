#pragma once

#include <string_view>
#include <vector>

namespace furrow {

// A unit that `--map` accepts. Units of one dimension convert into each other.
struct Unit {
  std::string_view name;
  std::string_view dimension;
  double scale;  // base value = value × scale + offset
  double offset = 0;
  std::string_view phrase;  // completes "Is it ...?" where "in NAME" would read badly
};

// Letter case is ignored. Null if there is no such unit.
const Unit* FindUnit(std::string_view name);

// The names of the units that convert to `unit`, its own included.
std::vector<std::string_view> UnitsLike(const Unit& unit);

// The units must share a dimension.
double Convert(double value, const Unit& from, const Unit& to);

}  // namespace furrow
