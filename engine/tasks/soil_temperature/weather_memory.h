#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/learn/simd/block_column.h"
#include "engine/tasks/soil_temperature/site.h"

namespace furrow {

// Exponentially weighted means of one series, which start from its first value, not from zero.
// They lie side by side so that the compiler takes them in vectors, if N is even.
template <size_t N>
class FadingMeans {
 public:
  // Each of `days` is the time in which a value's weight falls to 1/e.
  explicit FadingMeans(const std::array<double, N>& days) {
    for (size_t i = 0; i < N; ++i) keep_[i] = std::exp(-1 / days[i]);
  }

  // Passes one day. An absent value only ages the others.
  void Add(double value) {
    if (!IsPresent(value)) {
      for (size_t i = 0; i < N; ++i) weight_[i] *= keep_[i];
      return;
    }
#pragma GCC unroll 3
    for (size_t i = 0; i < N; ++i) {
      weight_[i] = weight_[i] * keep_[i] + 1;
      // So the division need not wait for the value.
      mean_[i] += (value - mean_[i]) * (1 / weight_[i]);
    }
  }

  double operator[](size_t i) const { return mean_[i]; }

  // About how many values a mean rests on.
  double weight(size_t i) const { return weight_[i]; }

 private:
  std::array<double, N> keep_{};
  std::array<double, N> weight_{};
  std::array<double, N> mean_{};
};

// What the soil remembers of the weather so far: the features of the general stages. Soil is a
// low-pass filter on the air's temperature, slower with depth, so the features are means over many
// spans. Snow and frost cut the soil off from the cold, and dry soil runs warmer than wet.
class WeatherMemory {
 public:
  static constexpr size_t kFeatureCount = 39;
  using Features = std::array<double, kFeatureCount>;

  static constexpr size_t kSiteFeatureCount = kFeatureCount + 7;
  using SiteFeatures = std::array<double, kSiteFeatureCount>;

  // Shifts of the features that differ lastingly between sites. Only training uses them.
  struct Bias {
    double range_c;
    double root_rain;
    double sunlight_mj;
  };

  // What the surface meets: the air's mean temperatures, and the sun.
  struct Exposure {
    double today_c;
    double yesterday_c;
    double four_days_c;
    double sunlight_mj;
  };

  static const std::vector<std::string>& FeatureNames();
  static const std::vector<std::string>& SiteFeatureNames();

  // `sunlight` must outlive this object.
  explicit WeatherMemory(const Sunlight& sunlight) : sunlight_(&sunlight) {}

  // Takes in the next day. A day without an air temperature is filled from the days before it;
  // once a gap is too long for that, everything is forgotten.
  void Advance(Date date, const Weather& weather);

  // Days since the warm-up started; zero while there is nothing to predict from.
  int age() const { return age_; }

  int day_of_year() const { return day_of_year_; }

  // How many of the latest days were filled. It fades once real weather returns.
  double guessed_days() const { return guessed_days_; }

  bool knows_rain() const { return rain_.weight(1) >= kLeastKnownWeight; }
  bool knows_range() const { return range_.weight(1) >= kLeastKnownWeight; }
  bool knows_skew() const { return IsPresent(today_skew_c_); }

  Features Describe(const Bias& bias = {}) const;

  // Writes the features and the baseline as one row of their columns.
  void DescribeInColumns(size_t row, std::array<BlockColumn, kFeatureCount>& features,
                         ByDepth<BlockColumn>& baseline_c) const;

  // `features` and the further ones of an adapted model, which help only at a known site:
  // yesterday's weather, and how far the measured mean lies from the midpoint of the extremes, as
  // on a day that a storm cuts short.
  SiteFeatures DescribeForSite(const Features& features, bool with_skew) const;

  Exposure Expose() const { return {today_c_, yesterday_c_, air_[1], sunlight_->On(day_of_year_)}; }

  // A rough soil temperature, which the learned stages correct.
  ByDepth<double> Baseline() const;

 private:
  void AddWater(const Weather& weather);

  static constexpr size_t kYear = 365;

  // Rain or the daily range is known while its 16-day mean rests on at least this many days: from
  // its first value until 11 days after a lone one, or eight weeks after a full record.
  static constexpr double kLeastKnownWeight = 0.5;

  const Sunlight* sunlight_;
  int age_ = 0;
  int gap_days_ = 0;
  double guessed_days_ = 0;
  Date date_;
  int day_of_year_ = 0;

  double today_c_ = 0;
  double yesterday_c_ = 0;
  double today_range_c_ = 0;
  double today_rain_mm_ = 0;
  double yesterday_range_c_ = 0;
  double yesterday_rain_mm_ = 0;
  double today_skew_c_ = kAbsent;
  double snow_mm_ = 0;    // as water
  double wetness_ = 0.5;  // of a bucket of topsoil, 0 to 1
  double year_sum_c_ = 0;
  std::array<float, kYear> year_c_{};

  // These three have a value on every day, so their weights follow from the age alone.
  std::array<double, 6> air_{};
  // The part of the air's temperature below zero, and the part that snow keeps from the soil.
  std::array<double, 4> frost_{};
  std::array<double, 4> shielded_{};
  // The last of each only makes their number even.
  FadingMeans<4> range_{{4, 16, 128, 128}};
  FadingMeans<4> rain_ = range_;
  FadingMeans<4> skew_{{1, 4, 16, 64}};
  FadingMeans<1> lasting_wetness_{{64}};
};

}  // namespace furrow
