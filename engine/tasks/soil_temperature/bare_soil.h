#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/learn/simd/column_network.h"
#include "engine/learn/stage.h"
#include "engine/tasks/soil_temperature/depths.h"
#include "engine/tasks/soil_temperature/weather_memory.h"

namespace furrow {

inline constexpr std::string_view kBare = "bare";

// How much warmer bare soil is than soil under grass. With no sod to shield it, it follows the air
// more closely, takes more of the sun once it has thawed, and freezes harder.
//
// The depths that were measured have a linear stage on a few terms: the stations are few, and more
// terms do worse on another network. The other depths have one that imitates the conduction of that
// difference through the soil.
struct BareStages {
  using Features = std::array<double, 7>;

  static constexpr std::string_view kMeasuredName = "bare/measured";  // also a derived range
  static constexpr std::string_view kCarriedName = "bare/carried";
  static constexpr std::string_view kLatitudes = "bare/latitude";

  static const std::vector<std::string>& FeatureNames();

  // `grass_c` is the estimate under grass, at the seed's depth if the model has that.
  static Features Describe(const WeatherMemory::Exposure& exposure, double grass_c) {
    // Up to this estimate, some of the ground may still lie under snow or frost.
    constexpr double kThawedC = 4;
    const double thawed = std::min(1.0, std::max(0.0, grass_c / kThawedC));
    return {std::max(0.0, grass_c),
            thawed,
            thawed * exposure.sunlight_mj,
            thawed * (exposure.today_c - grass_c),
            thawed * (exposure.yesterday_c - grass_c),
            thawed * (exposure.four_days_c - grass_c),
            (1 - thawed) * (exposure.four_days_c - grass_c)};
  }

  const Stage* measured = nullptr;  // null if the model knows only one surface
  const Stage* carried = nullptr;   // null if every depth was measured
  std::vector<size_t> measured_depths;
  std::vector<size_t> carried_depths;
  ByDepth<const Stage*> probes{};  // as SoilStages::probes
  ColumnNetwork measured_form;     // as GeneralStages::form
  ColumnNetwork carried_form;
};

// Takes a daily difference at one depth to another. A wave of temperature weakens by exp(-z / D) on
// its way down z, and falls behind by z / D radians.
class Conduction {
 public:
  Conduction(size_t from_depth, size_t to_depth);

  // Passes one day.
  double Carry(double difference_c);

 private:
  double radians_;
  FadingMeans<1> delayed_c_;
};

}  // namespace furrow
