#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/date.h"
#include "engine/data/rows.h"
#include "engine/tasks/soil_temperature/depths.h"

namespace furrow {

// The first days of any gap are filled from the days before it. Whether a gap will be long is not
// known when it starts, so this holds for long gaps too.
inline constexpr int kMostFilledDays = 7;

struct Weather {
  double mean_c = kAbsent;   // of the day's minimum and maximum where both are known
  double range_c = kAbsent;  // maximum less minimum
  double rain_mm = kAbsent;
  double skew_c = kAbsent;  // the measured mean less mean_c, where the day has all three
};

struct Day {
  Date date;
  std::optional<size_t> index;  // in the caller's days; none for a date that they skip
  Weather weather;
  ByDepth<double> readings_c = kNoTemperatures;
};

// A site's record, read and checked as a whole.
struct Site {
  std::string id;
  double latitude = 0;
  // Consecutive dates, except that a gap is cut short once it is too long to fill.
  std::vector<Day> days;
  // What to say of air_temp_max_c if the weather is credible but unlikely; else empty.
  std::string doubt;
};

absl::StatusOr<Site> ReadSite(const Row& row);

// The name by which errors and warnings refer to a day's field, such as "days[3].date".
std::string DayField(size_t index, const Quantity& quantity);

}  // namespace furrow
