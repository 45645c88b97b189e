#pragma once

#include <numbers>

#include "engine/data/date.h"
#include "engine/stats/random.h"
#include "tests/support/models/ask.h"

namespace furrow {

inline constexpr char kSeedTemp[] = "soil_temp_10cm_c";

inline const Model& Soil() { return Builtin("soil-temperature"); }

// Simulated weather at 42°, from the first day of the local winter month (January or July).
inline std::vector<Line> Weather(size_t count, const Line& site = {}, bool south = false) {
  Random random(41);
  const Date start = *ParseDate(south ? "2022-07-02" : "2022-01-01");
  std::vector<Line> days;
  for (size_t day = 0; day < count; ++day) {
    const double mean_c =
        10 - 14 * std::cos(2 * std::numbers::pi * (day - 20.0) / 365) + random.Uniform(-3, 3);
    days.push_back(With({{"latitude", south ? -42.0 : 42.0},
                         {"date", FormatDate(start + std::chrono::days(day))},
                         {"air_temp_min_c", mean_c - 6},
                         {"air_temp_max_c", mean_c + 6},
                         {"precipitation_mm", random.Chance(0.3) ? 7.0 : 0.0}},
                        site));
  }
  return days;
}

inline std::vector<double> Values(const Reply& reply, const char* name = kSeedTemp) {
  std::vector<double> values;
  for (const Estimate& estimate : reply.Days(name)) values.push_back(estimate.value);
  return values;
}

}  // namespace furrow
