#include "engine/tasks/soil_temperature/weather_memory.h"

#include <algorithm>
#include <cmath>

#include "engine/physics/evaporation.h"

namespace furrow {
namespace {

// A degree-day snow pack.
constexpr double kSnowBelowC = 0.5;
constexpr double kMeltMmPerDegree = 3;
constexpr double kShieldingSnowMm = 15;  // lets 1/e of the air's temperature through

constexpr double kBucketMm = 60;

// Exactly the lesser of it and zero.
double FrostOf(double air_c) { return (air_c - std::abs(air_c)) / 2; }

// Likewise the greater.
double PartAboveZero(double value) { return (value + std::abs(value)) / 2; }

// In days, as for FadingMeans.
constexpr std::array<double, 6> kAirSpans = {2, 4, 8, 16, 32, 64};
constexpr std::array<double, 4> kFrostSpans = {1, 4, 16, 64};

// What depends only on a history's length. It is worked out once, since divisions and roots would
// take most of each day's time.
struct AgeTerms {
  // The newest value's share of each mean.
  std::array<double, kAirSpans.size()> air_gains;
  std::array<double, kFrostSpans.size()> frost_gains;
  double youth;
  double year_share;
};

template <size_t N>
std::array<double, N> GainsAt(int age, const std::array<double, N>& spans) {
  std::array<double, N> gains{};
  for (size_t i = 0; i < N; ++i) gains[i] = std::expm1(-1 / spans[i]) / std::expm1(-age / spans[i]);
  return gains;
}

// By then the gains are within 2e-10 of their limits.
constexpr int kSettledAge = 4 * 365;

[[gnu::noinline]] std::vector<AgeTerms> AllAgeTerms() {
  std::vector<AgeTerms> all(kSettledAge + 1);
  for (int age = 1; age <= kSettledAge; ++age) {
    const double year_days = std::min(age, 365);
    all[age] = {GainsAt(age, kAirSpans), GainsAt(age, kFrostSpans), 1 / std::sqrt(year_days),
                year_days / 365};
  }
  return all;
}

inline const AgeTerms& TermsAt(int age) {
  static const std::vector<AgeTerms> all = AllAgeTerms();
  return all[std::min(age, kSettledAge)];
}

template <size_t N>
void FadeToward(double value, std::array<double, N> gains, std::array<double, N>& means) {
  for (size_t i = 0; i < N; ++i) means[i] += (value - means[i]) * gains[i];
}

}  // namespace

const std::vector<std::string>& WeatherMemory::FeatureNames() {
  // A number is a mean's span in days; an excess is over the 16-day mean.
  // clang-format off
  static const std::vector<std::string> names = {
      "air_16", "air_today_excess", "air_yesterday_excess", "air_2_excess",
      "air_4_excess", "air_8_excess", "air_32_excess",
      "air_64_excess", "air_year_excess",
      "air_4_above_zero", "air_16_above_zero",
      "frost_1", "frost_4", "frost_16", "frost_64",
      "sunlight", "sunlight_45_days_ago", "sunlight_90_days_ago", "sunlight_year",
      "range_today", "range_4", "range_16",
      "range_128",
      "root_rain_today", "root_rain_4", "root_rain_16",
      "root_rain_128",
      "log_snow", "shielded_1", "shielded_4", "shielded_16",
      "shielded_64",
      "wetness", "wetness_64", "sunlight_by_dryness",
      "youth", "year_share",
      "knows_rain", "knows_range"};
  // clang-format on
  return names;
}

const std::vector<std::string>& WeatherMemory::SiteFeatureNames() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> list = FeatureNames();
    list.insert(list.end(), {"range_yesterday", "root_rain_yesterday", "knows_skew", "skew_today",
                             "skew_1", "skew_4", "skew_16"});
    return list;
  }();
  return names;
}

[[gnu::flatten]] void WeatherMemory::Advance(Date date, const Weather& weather) {
  const bool filled = !IsPresent(weather.mean_c);
  gap_days_ = filled ? gap_days_ + 1 : 0;
  if (filled && age_ == 0) return;
  if (gap_days_ > kMostFilledDays) {
    *this = WeatherMemory(*sunlight_);
    return;
  }
  guessed_days_ = filled ? guessed_days_ + 1 : guessed_days_ / 2;
  const bool next_day = age_ > 0 && date - date_ == std::chrono::days(1) && day_of_year_ < 365;
  day_of_year_ = next_day ? day_of_year_ + 1 : DayOfYear(date);
  date_ = date;

  const double mean_c = filled ? air_[1] : weather.mean_c;
  yesterday_c_ = age_ == 0 ? mean_c : today_c_;
  today_c_ = mean_c;
  float& year_ago_c = year_c_[age_++ % kYear];
  year_sum_c_ -= year_ago_c;
  year_ago_c = static_cast<float>(mean_c);
  year_sum_c_ += year_ago_c;
  const AgeTerms& terms = TermsAt(age_);
  FadeToward(mean_c, terms.air_gains, air_);
  FadeToward(FrostOf(mean_c), terms.frost_gains, frost_);
  range_.Add(weather.range_c);
  skew_.Add(weather.skew_c);
  today_skew_c_ = weather.skew_c;
  yesterday_range_c_ = age_ > 1 && today_range_c_ > 0 ? today_range_c_ : kUsualRangeC;
  yesterday_rain_mm_ = today_rain_mm_;
  today_range_c_ = IsPresent(weather.range_c) ? weather.range_c : range_[1];
  AddWater(weather);
}

void WeatherMemory::AddWater(const Weather& weather) {
  rain_.Add(weather.rain_mm);
  today_rain_mm_ = weather.rain_mm;
  // As a branch, so that a day with rain need not wait for the means.
  if (!IsPresent(today_rain_mm_)) [[unlikely]] {
    today_rain_mm_ = knows_rain() ? rain_[1] : 0;
  }

  // Without branches, which the weather would defeat.
  const double snowfall_mm = today_rain_mm_ * (0.5 - std::copysign(0.5, today_c_ - kSnowBelowC));
  const double melt_mm = std::min(kMeltMmPerDegree * PartAboveZero(today_c_), snow_mm_);
  snow_mm_ += snowfall_mm - melt_mm;
  const double shielded_c =
      snow_mm_ == 0 ? 0 : today_c_ * (1 - std::exp(snow_mm_ * (-1 / kShieldingSnowMm)));
  FadeToward(shielded_c, TermsAt(age_).frost_gains, shielded_);
  if (!knows_rain()) return;

  const double range_c = knows_range() ? today_range_c_ : kUsualRangeC;
  const double lost_mm = wetness_ * EvaporationMm(today_c_, range_c, sunlight_->On(day_of_year_));
  const double gained_mm = today_rain_mm_ - snowfall_mm + melt_mm;
  const double wetter = wetness_ + (gained_mm - lost_mm) * (1 / kBucketMm);
  wetness_ = std::max(0.0, wetter - PartAboveZero(wetter - 1));
  lasting_wetness_.Add(wetness_);
}

WeatherMemory::Features WeatherMemory::Describe(const Bias& bias) const {
  const double air_c = air_[3];
  const AgeTerms& terms = TermsAt(age_);
  const double year_days = std::min<double>(age_, kYear);
  const auto sunlight = [&](int days_ago) {
    return sunlight_->On(day_of_year_ - days_ago) + bias.sunlight_mj;
  };
  // What is not known takes a usual value, and the last two features say so.
  const auto range = [&](double c) { return knows_range() ? c + bias.range_c : kUsualRangeC; };
  std::array root_rain = {today_rain_mm_, rain_[0], rain_[1], rain_[2]};
  for (double& root : root_rain) root = std::sqrt(root);
  if (!knows_rain()) root_rain.fill(1);
  const auto wetness = [&](double share) { return knows_rain() ? share : 0.5; };
  // clang-format off
  return {air_c, today_c_ - air_c, yesterday_c_ - air_c, air_[0] - air_c,
          air_[1] - air_c, air_[2] - air_c, air_[4] - air_c,
          air_[5] - air_c, year_sum_c_ / year_days - air_c,
          PartAboveZero(air_[1]), PartAboveZero(air_c),
          frost_[0], frost_[1], frost_[2], frost_[3],
          sunlight(0), sunlight(45), sunlight(90), sunlight_->yearly_mean() + bias.sunlight_mj,
          range(today_range_c_), range(range_[0]), range(range_[1]),
          range(range_[2]),
          root_rain[0], root_rain[1], root_rain[2],
          root_rain[3] + bias.root_rain,
          snow_mm_ == 0 ? 0 : std::log(1 + snow_mm_), shielded_[0], shielded_[1], shielded_[2],
          shielded_[3],
          wetness(wetness_), wetness(lasting_wetness_[0]), sunlight(0) * (1 - wetness(wetness_)),
          terms.youth, terms.year_share,
          knows_rain() ? 1.0 : 0.0, knows_range() ? 1.0 : 0.0};
  // clang-format on
}

// Flattened and unrolled, so that each value goes straight to its cell.
[[gnu::flatten]] void WeatherMemory::DescribeInColumns(
    size_t row, std::array<BlockColumn, kFeatureCount>& features,
    ByDepth<BlockColumn>& baseline_c) const {
  const Features values = Describe();
#pragma GCC unroll 64
  for (size_t i = 0; i < kFeatureCount; ++i) features[i][row] = values[i];
  const ByDepth<double> rough_c = Baseline();
#pragma GCC unroll 8
  for (size_t depth = 0; depth < kDepthCount; ++depth) baseline_c[depth][row] = rough_c[depth];
}

WeatherMemory::SiteFeatures WeatherMemory::DescribeForSite(const Features& features,
                                                           bool with_skew) const {
  SiteFeatures all{};
  double* next = std::ranges::copy(features, all.data()).out;
  *next++ = knows_range() ? yesterday_range_c_ : kUsualRangeC;
  *next++ = knows_rain() ? std::sqrt(yesterday_rain_mm_) : 1;
  if (!with_skew || !knows_skew()) return all;
  *next++ = 1;
  *next++ = today_skew_c_;
  for (size_t i = 0; i < 3; ++i) *next++ = skew_[i];
  return all;
}

ByDepth<double> WeatherMemory::Baseline() const {
  // Freezing water holds the soil near zero, so most of a frost never arrives.
  constexpr double kFrostKeptOut = 0.7;
  const auto felt = [this](size_t air, size_t frost) {
    return air_[air] - kFrostKeptOut * frost_[frost];
  };
  const double fast = felt(1, 1);
  const double slow = felt(3, 2);
  const double seasonal = felt(5, 3);
  return {fast, fast, (fast + slow) / 2, slow, (slow + seasonal) / 2};
}

}  // namespace furrow
