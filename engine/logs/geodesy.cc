#include "engine/logs/geodesy.h"

#include <GeographicLib/Ellipsoid.hpp>
#include <numbers>

namespace furrow::logs {

Offset Between(Position from, Position to) {
  constexpr double kRadiansPerDegree = std::numbers::pi / 180;
  const GeographicLib::Ellipsoid& earth = GeographicLib::Ellipsoid::WGS84();
  const double middle = (from.latitude + to.latitude) / 2;
  const double east = std::remainder(to.longitude - from.longitude, 360);
  const double north = to.latitude - from.latitude;
  return Offset{east * earth.CircleRadius(middle),
                north * earth.MeridionalCurvatureRadius(middle)} *
         kRadiansPerDegree;
}

}  // namespace furrow::logs
