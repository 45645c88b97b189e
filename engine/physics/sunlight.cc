#include "engine/physics/sunlight.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace furrow {

double TopOfAtmosphereRadiation(double latitude_deg, int day_of_year) {
  using std::numbers::pi;
  constexpr double kSolarConstantMjPerM2Day = 0.0820 * 24 * 60;
  const double latitude = latitude_deg * pi / 180;
  const double season = 2 * pi * day_of_year / 365;
  const double nearness = 1 + 0.033 * std::cos(season);
  const double declination = 0.409 * std::sin(season - 1.39);
  const double sunset =
      std::acos(std::clamp(-std::tan(latitude) * std::tan(declination), -1.0, 1.0));
  return kSolarConstantMjPerM2Day / pi * nearness *
         (sunset * std::sin(latitude) * std::sin(declination) +
          std::cos(latitude) * std::cos(declination) * std::sin(sunset));
}

}  // namespace furrow
