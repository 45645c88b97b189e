#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/tasks/soil_temperature/site.h"

namespace furrow {

// An exponentially weighted mean that starts from its first value, not from zero.
class FadingMean {
 public:
  // `days` is the time in which a value's weight falls to 1/e.
  explicit FadingMean(double days) : keep_(std::exp(-1 / days)) {}

  // Passes one day. An absent value only ages the others.
  void Add(double value) {
    weight_ *= keep_;
    if (!IsPresent(value)) return;
    weight_ += 1;
    mean_ += (value - mean_) / weight_;
  }

  double mean() const { return mean_; }

  // About how many values the mean rests on.
  double weight() const { return weight_; }

 private:
  double keep_;
  double weight_ = 0;
  double mean_ = 0;
};

// Top-of-atmosphere radiation at one latitude. It stands in for the calendar, and so holds in both
// hemispheres.
class Sunlight {
 public:
  explicit Sunlight(double latitude);

  // `day_of_year` may reach up to a year back.
  double On(int day_of_year) const;

  // Stands in for the latitude. It levels off in the tropics, as the climate does.
  double yearly_mean() const { return yearly_mean_; }

 private:
  double latitude_;
  double yearly_mean_ = 0;
  mutable std::array<double, 365> known_;  // filled on demand: most calls span a few weeks
};

// What the soil remembers of the weather so far: the features of `soil-temperature/1`. Soil is a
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

  bool knows_rain() const;
  bool knows_range() const;
  bool knows_skew() const { return IsPresent(today_skew_c_); }

  Features Describe(const Bias& bias = {}) const;

  // `features` and the further ones of `soil-temperature/2`, which help only at a known site:
  // yesterday's weather, and how far the measured mean lies from the midpoint of the extremes, as
  // on a day that a storm cuts short.
  SiteFeatures DescribeForSite(const Features& features, bool with_skew) const;

  // A rough soil temperature, which the learned stages correct.
  ByDepth<double> Baseline() const;

 private:
  void AddWater(const Weather& weather);

  static constexpr size_t kYear = 365;

  const Sunlight* sunlight_;
  int age_ = 0;
  int gap_days_ = 0;
  double guessed_days_ = 0;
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

  std::array<FadingMean, 6> air_{FadingMean(2),  FadingMean(4),  FadingMean(8),
                                 FadingMean(16), FadingMean(32), FadingMean(64)};
  // The part of the air's temperature below zero, and the part that snow keeps from the soil.
  std::array<FadingMean, 4> frost_{FadingMean(1), FadingMean(4), FadingMean(16), FadingMean(64)};
  std::array<FadingMean, 4> shielded_ = frost_;
  std::array<FadingMean, 3> range_{FadingMean(4), FadingMean(16), FadingMean(128)};
  std::array<FadingMean, 3> rain_{FadingMean(4), FadingMean(16), FadingMean(128)};
  std::array<FadingMean, 3> skew_{FadingMean(1), FadingMean(4), FadingMean(16)};
  FadingMean lasting_wetness_{64};
};

}  // namespace furrow
