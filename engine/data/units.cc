#include "engine/data/units.h"

#include <algorithm>
#include <numbers>

#include "absl/strings/match.h"

namespace furrow {
namespace {

// Factors from NIST Special Publication 811. Gallons are US gallons.
constexpr Unit kUnits[] = {
    {"degC", "temperature", 1},
    {"degF", "temperature", 5.0 / 9, -32 * 5.0 / 9, "in Fahrenheit"},
    {"K", "temperature", 1, -273.15, "in kelvins"},
    {"tenth_degC", "temperature", 0.1, 0, "in tenths of a degree"},
    {"m", "length", 1, 0, "in meters"},
    {"cm", "length", 0.01},
    {"mm", "length", 0.001},
    {"tenth_mm", "length", 0.0001},
    {"km", "length", 1000},
    {"in", "length", 0.0254, 0, "in inches"},
    {"ft", "length", 0.3048, 0, "in feet"},
    {"mi", "length", 1609.344},
    {"ha", "area", 1},
    {"ac", "area", 0.40468564224},
    {"m2", "area", 1e-4, 0, "in square meters"},
    {"s", "time", 1},
    {"ms", "time", 0.001, 0, "in milliseconds"},
    {"us", "time", 1e-6, 0, "in microseconds"},
    {"ns", "time", 1e-9, 0, "in nanoseconds"},
    {"min", "time", 60},
    {"h", "time", 3600, 0, "in hours"},
    {"m/s", "speed", 1},
    {"mm/s", "speed", 0.001},
    {"km/h", "speed", 1 / 3.6},
    {"mph", "speed", 0.44704},
    {"kt", "speed", 1852.0 / 3600},
    {"rpm", "rotation", 1},
    {"rad/s", "rotation", 30 / std::numbers::pi},
    {"kg", "mass", 1},
    {"t", "mass", 1000, 0, "in metric tons"},
    {"lb", "mass", 0.45359237, 0, "in pounds"},
    {"kN", "force", 1},
    {"N", "force", 0.001, 0, "in newtons"},
    {"lbf", "force", 0.0044482216152605},
    {"kW", "power", 1},
    {"W", "power", 0.001, 0, "in watts"},
    {"hp", "power", 0.74569987158},
    {"PS", "power", 0.73549875},
    {"kPa", "pressure", 1},
    {"Pa", "pressure", 0.001},
    {"hPa", "pressure", 0.1},
    {"mbar", "pressure", 0.1},
    {"bar", "pressure", 100},
    {"MPa", "pressure", 1000},
    {"psi", "pressure", 6.894757293},
    {"inHg", "pressure", 3.386389},
    {"L", "volume", 1},
    {"mL", "volume", 0.001},
    {"gal", "volume", 3.785411784},
    {"L/h", "flow", 1},
    {"L/min", "flow", 60},
    {"mL/s", "flow", 3.6},
    {"mm3/s", "flow", 0.0036},
    {"gal/h", "flow", 3.785411784},
    {"L/ha", "volume per area", 1},
    {"gal/ac", "volume per area", 3.785411784 / 0.40468564224},
    {"MJ/m2", "radiant exposure", 1},
    {"kJ/m2", "radiant exposure", 0.001},
    {"J/cm2", "radiant exposure", 0.01},
    {"Wh/m2", "radiant exposure", 0.0036},
    {"kWh/m2", "radiant exposure", 3.6},
    {"g/cm3", "density", 1},
    {"kg/m3", "density", 0.001},
    {"cmol/kg", "charge per mass", 1},
    {"meq/100g", "charge per mass", 1},
    {"mmol/kg", "charge per mass", 0.1},
    {"fraction", "ratio", 1, 0, "a fraction rather than a percentage"},
    {"pct", "ratio", 0.01, 0, "a percentage"},
    {"g/kg", "ratio", 0.001},
    {"mg/kg", "ratio", 1e-6},
    {"ppm", "ratio", 1e-6},
    // Sentinel-2 products carry an offset of 1000 from processing baseline 04.00 on, unless the
    // provider removed it, and the date does not tell.
    {"s2_dn", "ratio", 1e-4, 0,
     "a raw Sentinel-2 number, to be read as s2_dn (DN / 10000) or, if the provider kept the "
     "offset, s2_dn_offset ((DN - 1000) / 10000)"},
    {"s2_dn_offset", "ratio", 1e-4, -0.1},
};

}  // namespace

const Unit* FindUnit(std::string_view name) {
  const Unit* found = std::ranges::find_if(kUnits, [name](const Unit& unit) {
    return absl::EqualsIgnoreCase({unit.name.data(), unit.name.size()}, {name.data(), name.size()});
  });
  return found == std::end(kUnits) ? nullptr : found;
}

std::vector<std::string_view> UnitsLike(const Unit& unit) {
  std::vector<std::string_view> names;
  for (const Unit& other : kUnits) {
    if (other.dimension == unit.dimension) names.push_back(other.name);
  }
  return names;
}

double Convert(double value, const Unit& from, const Unit& to) {
  if (&from == &to) return value;
  return (value * from.scale + from.offset - to.offset) / to.scale;
}

}  // namespace furrow
