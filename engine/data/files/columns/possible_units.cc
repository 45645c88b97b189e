#include "engine/data/files/columns/possible_units.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/data/table.h"
#include "engine/data/unit_system.h"
#include "engine/data/vocabulary.h"

namespace furrow::files {
namespace {

namespace q = quantity;

using Numbers = std::vector<double>;

Numbers Present(Numbers values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

// Absent if there are no values.
double Quantile(Numbers values, double share) {
  values = Present(std::move(values));
  if (values.empty()) return kAbsent;
  const auto at = values.begin() + std::lround(share * (values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

bool AreWhole(const Numbers& values) {
  return std::ranges::all_of(Present(values),
                             [](double value) { return value == std::trunc(value); });
}

UnitChoice Among(std::initializer_list<std::pair<std::string_view, bool>> units, size_t usual) {
  UnitChoice choice;
  for (const auto& [name, fits] : units) {
    if (fits) choice.fitting.push_back(FindUnit(name));
    if (choice.usual.size() < usual) choice.usual.push_back(FindUnit(name));
  }
  return choice;
}

// A station's temperatures, to be tried in each unit.
class Temperatures {
 public:
  Temperatures(std::span<const WrittenColumn> columns, const DateCells& dates, double latitude)
      : dates_(dates), latitude_(latitude), means_(columns.front().values.size()) {
    const Numbers* lows = nullptr;
    const Numbers* highs = nullptr;
    for (const auto& [quantity, values] : columns) {
      all_.insert(all_.end(), values.begin(), values.end());
      if (quantity->name == q::kAirTempMin.name) lows = &values;
      if (quantity->name == q::kAirTempMax.name) highs = &values;
    }
    Numbers ranges;
    for (size_t row = 0; row < means_.size(); ++row) {
      const bool both = lows != nullptr && highs != nullptr;
      means_[row] = both ? ((*lows)[row] + (*highs)[row]) / 2 : columns.front().values[row];
      if (both) ranges.push_back((*highs)[row] - (*lows)[row]);
    }
    range_ = Quantile(ranges, 0.5);
    one_extreme_ = ranges.empty() && columns.front().quantity->roll_up != RollUp::kMean;
  }

  UnitChoice Choose() const {
    const bool celsius = Fits("degC");
    const bool fahrenheit = Fits("degF");
    const bool kelvin = Fits("K");
    // Whole degrees look like tenths too, but a day's range is 3 degrees or more.
    const bool tenths = AreWhole(all_) && Fits("tenth_degC") &&
                        (IsPresent(range_) ? range_ >= 30 : !celsius && !fahrenheit);
    UnitChoice choice =
        Among({{"degC", celsius}, {"degF", fahrenheit}, {"K", kelvin}, {"tenth_degC", tenths}}, 2);
    if (choice.fitting.size() > 1) choice.usual = choice.fitting;
    return choice;
  }

 private:
  // The mean of the days in these months of the northern year; absent if there are under five.
  double MeanOf(std::initializer_list<unsigned> months, bool south) const {
    double sum = 0;
    std::vector<Date> days;
    size_t count = 0;
    for (size_t row = 0; row < dates_.size(); ++row) {
      if (!dates_[row] || !IsPresent(means_[row])) continue;
      const unsigned month(std::chrono::year_month_day(dates_[row]->date).month());
      if (std::ranges::count(months, south ? (month + 5) % 12 + 1 : month) == 0) continue;
      sum += means_[row];
      ++count;
      if (days.size() < 5 && std::ranges::count(days, dates_[row]->date) == 0)
        days.push_back(dates_[row]->date);
    }
    return days.size() < 5 ? kAbsent : sum / count;
  }

  // No crop grows where the summer averages under 4 °C, or May or September under -4 °C. And beyond
  // 35° from the equator no winter averages 24 °C.
  bool FitsSeasons(const Unit& unit, bool south) const {
    const double slack_c = one_extreme_ ? 10 : 0;
    const auto mean_c = [&](std::initializer_list<unsigned> months) {
      return Convert(MeanOf(months, south), unit, *FindUnit("degC"));
    };
    const double degrees = std::abs(latitude_);
    const bool too_cold = mean_c({6, 7, 8}) + slack_c < 4 || mean_c({5, 9}) + slack_c < -4 ||
                          (degrees < 23.5 && mean_c({10, 11, 12, 1, 2, 3, 4}) + slack_c < 0);
    const bool arctic = degrees > 62;
    const bool too_warm = degrees >= 35 && mean_c({12, 1, 2}) - slack_c > 24;
    return (!too_cold || arctic) && !too_warm;
  }

  bool Fits(std::string_view name) const {
    const Unit& unit = *FindUnit(name);
    const auto celsius = [&](double value) { return Convert(value, unit, *FindUnit("degC")); };
    // The hottest month on record averaged 42 °C, and the driest deserts swing 25 °C in a day.
    const bool credible =
        celsius(Quantile(all_, 0.02)) >= -65 && celsius(Quantile(all_, 0.98)) <= 58 &&
        !(celsius(Quantile(means_, 0.5)) > (one_extreme_ ? 52 : 44)) && !(range_ * unit.scale > 25);
    if (!credible) return false;
    if (IsPresent(latitude_)) return FitsSeasons(unit, latitude_ < 0);
    return FitsSeasons(unit, false) || FitsSeasons(unit, true);
  }

  const DateCells& dates_;
  double latitude_;
  Numbers all_;
  Numbers means_;  // by row
  double range_ = kAbsent;
  bool one_extreme_ = false;
};

// Small amounts prove nothing, as deserts have them in millimeters too.
UnitChoice ChooseForRain(const Numbers& written) {
  const Numbers values = Present(written);
  const double most = std::ranges::max(values);
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  if (AreWhole(values) && most > 45) return Among({{"mm", false}, {"tenth_mm", false}}, 2);
  // A handful of days on record had 45 inches, and the wettest places have 1.2 a day over a year.
  const bool too_wet =
      (most > 45 && Quantile(values, 0.9) > 3) || (values.size() >= 300 && mean > 1.2);
  return Among({{"mm", true}, {"in", !too_wet}}, 2);
}

// No field is 90% silt.
UnitChoice ChooseForTexture(std::span<const WrittenColumn> columns) {
  Numbers sums = columns.front().values;
  if (columns.size() > 1)
    std::ranges::transform(sums, columns[1].values, sums.begin(), std::plus());
  const double sum = Quantile(sums, 0.5);
  const double least_g_per_kg = columns.size() > 1 ? 101 : 20;
  return Among({{"pct", sum > 1.01 && sum <= 101},
                {"g/kg", sum > least_g_per_kg && sum <= 1010},
                {"fraction", sum <= 1.01}},
               2);
}

// Of the metric unit, the US one and those that are mistaken for them, the ones that are valid.
UnitChoice ChooseByRange(const Quantity& quantity, double median) {
  UnitChoice choice{.usual = {UnitOf(quantity)}};
  const auto add = [&](const Unit* unit) {
    if (unit != nullptr && std::ranges::count(choice.usual, unit) == 0)
      choice.usual.push_back(unit);
  };
  add(Restated(quantity.name, UnitSystem::kUs).unit());
  const size_t everyday = std::max<size_t>(2, choice.usual.size());
  for (const std::string_view name : quantity.mistaken_units) add(FindUnit(name));
  for (const Unit* unit : choice.usual) {
    const double value = Convert(median, *unit, *UnitOf(quantity));
    if (value >= quantity.min && value <= quantity.max) choice.fitting.push_back(unit);
  }
  if (choice.fitting.size() > 1) choice.usual = choice.fitting;
  choice.usual.resize(std::min(everyday, choice.usual.size()));
  return choice;
}

bool IsTexture(const Quantity& quantity) {
  return quantity.name == q::kSand.name || quantity.name == q::kClay.name;
}

}  // namespace

bool ShareTheirUnit(const Quantity& a, const Quantity& b) {
  const auto is_weather = [](const Quantity& one) {
    return one.unit == "degC" && one.name != q::kThreshold.name;
  };
  return a.name == b.name || (is_weather(a) && is_weather(b)) || (IsTexture(a) && IsTexture(b));
}

UnitChoice ChooseUnit(std::span<const WrittenColumn> columns, const DateCells& dates,
                      double latitude) {
  const Quantity& quantity = *columns.front().quantity;
  const std::string_view name = quantity.name;
  if (ShareTheirUnit(quantity, q::kAirTempMean))
    return Temperatures(columns, dates, latitude).Choose();
  if (IsTexture(quantity)) return ChooseForTexture(columns);
  if (name == q::kPrecipitation.name) return ChooseForRain(columns.front().values);

  const double median = Quantile(columns.front().values, 0.5);
  if (quantity.unit == "s") return Among({{"h", false}, {"s", false}}, 2);
  if (name == q::kSlope.name) return Among({{"pct", false}}, 1);
  if (name == q::kPotassium.name) return Among({{"mg/kg", false}, {"lb/ac", false}}, 2);
  if (name == q::kSoc.name) return Among({{"g/kg", true}, {"pct", median <= 70}}, 2);
  // Few fields' soils hold under 3.5 cmol/kg.
  if (name == q::kCec.name)
    return Among({{"cmol/kg", median <= 200}, {"mmol/kg", median >= 35}}, 2);
  if (quantity.unit == "pct" && name != q::kOrganicMatter.name && median <= quantity.max) {
    const double largest = Quantile(columns.front().values, 1);
    return Among({{"pct", true}, {"fraction", largest > 0 && largest <= 1}}, 2);
  }
  return ChooseByRange(quantity, median);
}

}  // namespace furrow::files
