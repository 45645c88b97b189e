#include "engine/tasks/soil_temperature/site.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/data/problem.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/physics/sunlight.h"

namespace furrow {
namespace {

namespace q = quantity;

// A day column that may not be there.
class DayNumbers {
 public:
  DayNumbers() = default;
  DayNumbers(const Row& row, const Quantity& quantity) : cells_(row.Days<double>(quantity)) {}
  bool empty() const { return cells_.empty(); }
  double operator[](size_t day) const { return cells_.empty() ? kAbsent : cells_[day]; }

 private:
  std::span<const double> cells_;
};

absl::Status SkipTo(Date date, size_t index, std::vector<Day>& days) {
  const Date previous = days.back().date;
  if (date <= previous) {
    return OnDay(
        index,
        BadField(code::kDateOrder, q::kDate.name,
                 date == previous
                     ? Format("repeats %s; expected one day for each date.", FormatDate(previous))
                     : Format("is %s, before the day above it, %s; expected rising dates.",
                              FormatDate(date), FormatDate(previous))));
  }
  const auto skipped = std::min<int64_t>((date - previous).count() - 1, kMostFilledDays + 1);
  for (int i = 1; i <= skipped; ++i) days.push_back({previous + std::chrono::days(i)});
  return absl::OkStatus();
}

class DayReader {
 public:
  explicit DayReader(const Row& row)
      : dates_(row.Days<std::string>(q::kDate)),
        min_(row, q::kAirTempMin),
        max_(row, q::kAirTempMax),
        mean_(row, q::kAirTempMean),
        rain_(row, q::kPrecipitation) {
    for (size_t depth = 0; depth < kDepthCount; ++depth) {
      readings_[depth] = {row, *kSoilTemps[depth]};
      has_readings_ = has_readings_ || !readings_[depth].empty();
    }
  }

  // Appends the day, after any that it skips.
  absl::Status Read(size_t index, std::vector<Day>& days) const {
    const Date date = DateOrMin(dates_.empty() ? std::string_view() : dates_[index]);
    if (date == Date::min())
      return OnDay(index, MissingField(q::kDate.name, "every day needs one."));
    if (min_[index] > max_[index]) {
      return OnDay(index, BadField(code::kInconsistent, q::kAirTempMin.name,
                                   Compose("is %s; expected at most %s, %s. Are the two swapped?",
                                           {AmountOf(q::kAirTempMin, min_[index]), q::kAirTempMax,
                                            AmountOf(q::kAirTempMax, max_[index])})));
    }
    if (!days.empty() && date - days.back().date != std::chrono::days(1)) {
      RETURN_IF_ERROR(SkipTo(date, index, days));
    }
    const double range_c = max_[index] - min_[index];
    const double mean_c = IsPresent(range_c) ? min_[index] + range_c / 2 : mean_[index];
    Day& day = days.emplace_back(date, index);
    day.weather.mean_c = mean_c;
    day.weather.range_c = range_c;
    day.weather.rain_mm = rain_[index];
    if (!mean_.empty() && IsPresent(range_c))
      day.weather.skew_c = std::clamp(mean_[index] - mean_c, -range_c / 2, range_c / 2);
    for (size_t depth = 0; has_readings_ && depth < kDepthCount; ++depth)
      day.readings_c[depth] = readings_[depth][index];
    return absl::OkStatus();
  }

 private:
  std::span<const std::string> dates_;
  DayNumbers min_;
  DayNumbers max_;
  DayNumbers mean_;
  DayNumbers rain_;
  ByDepth<DayNumbers> readings_;
  bool has_readings_ = false;
};

// Cold weather in Fahrenheit is valid numbers in Celsius, but not under that season's sun. The
// ceilings on a week's mean daily high follow the sunlight of five weeks before, as the seasons
// lag. In 14 years at 94 US stations no week came within 4 °C of the hard one, and a few passed the
// soft one, which is therefore only worth a warning.
absl::Status CheckSeason(Site& site) {
  constexpr size_t kWeek = 7;
  constexpr int kSeasonLagDays = 35;
  constexpr double kLeastRangeC = 6;
  double sum_c = 0;
  size_t count = 0;
  for (const Day& day : site.days) {
    const Weather& weather = day.weather;
    if (!IsPresent(weather.mean_c)) continue;
    sum_c += weather.mean_c + (IsPresent(weather.range_c) ? weather.range_c : kLeastRangeC) / 2;
    if (++count % kWeek != 0) continue;
    const double high_c = std::exchange(sum_c, 0) / kWeek;
    const double sunlit_c = 1.1 * site.sunlight.On(DayOfYear(day.date) - kSeasonLagDays);
    const bool impossible = high_c > std::max(24.0, 15 + sunlit_c);
    const bool unlikely = high_c > std::max(17.0, 9 + sunlit_c);
    if (!impossible && (!unlikely || !site.doubt.empty())) continue;
    site.doubt = Compose(
        "averages %s in the week to %s, %s warm for latitude %s in that season. Is it in "
        "Fahrenheit, or is the latitude's sign wrong?",
        {AmountOf(q::kAirTempMax, Significant(high_c, 3)), FormatDate(day.date),
         impossible ? "too" : "very", AmountOf(q::kLatitude, site.latitude)});
    if (impossible) {
      return OnDay(*day.index, BadField(code::kOutOfRange, q::kAirTempMax.name, site.doubt));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Sunlight::Sunlight(double latitude) : year_(TopOfAtmosphereYear(latitude)) {
  constexpr int kSamples = 12;
  for (int i = 0; i < kSamples; ++i) yearly_mean_ += On(i * 365 / kSamples) / kSamples;
}

absl::StatusOr<Site> ReadSite(const Row& row) {
  std::vector<size_t> indexes(row.day_count());
  std::iota(indexes.begin(), indexes.end(), 0);
  return ReadSite(row, indexes);
}

absl::StatusOr<Site> ReadSite(const Row& row, std::span<const size_t> indexes) {
  if (!row.Has(q::kLatitude)) return MissingField(q::kLatitude.name, "every site needs it.");
  if (indexes.empty()) return MissingField("days", "a site needs its daily weather.");
  Site site{std::string(row.Text(q::kId)), row.Number(q::kLatitude)};
  site.longitude = row.Number(q::kLongitude);
  site.surface = row.Has(q::kSurface) ? row.Text(q::kSurface) : q::kSurfaces[0];
  site.days.reserve(indexes.size());
  const DayReader reader(row);
  for (const size_t index : indexes) RETURN_IF_ERROR(reader.Read(index, site.days));
  if (std::ranges::none_of(site.days,
                           [](const Day& day) { return IsPresent(day.weather.mean_c); })) {
    const bool has_min = IsPresent(DayNumbers(row, q::kAirTempMin)[indexes.front()]);
    return OnDay(indexes.front(),
                 MissingField((has_min ? q::kAirTempMax : q::kAirTempMin).name,
                              Compose("no day has %s with %s, or %s.",
                                      {q::kAirTempMin, q::kAirTempMax, q::kAirTempMean})));
  }
  RETURN_IF_ERROR(CheckSeason(site));
  return site;
}

}  // namespace furrow
