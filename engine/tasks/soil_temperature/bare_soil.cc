#include "engine/tasks/soil_temperature/bare_soil.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace furrow {
namespace {

// D of the yearly wave. At the US stations its median size at 100 cm is 0.75 of that at 10 cm.
constexpr double kDampingDepthCm = 310;

}  // namespace

const std::vector<std::string>& BareStages::FeatureNames() {
  static const std::vector<std::string> names = {
      "grass_above_zero",     "thawed",       "thawed_sunlight", "thawed_air_today",
      "thawed_air_yesterday", "thawed_air_4", "frozen_air_4"};
  return names;
}

Conduction::Conduction(size_t from_depth, size_t to_depth)
    : radians_(std::max(0, kDepthsCm[to_depth] - kDepthsCm[from_depth]) / kDampingDepthCm),
      delayed_c_({radians_ * 365 / (2 * std::numbers::pi)}) {}

double Conduction::Carry(double difference_c) {
  delayed_c_.Add(difference_c);
  return std::exp(-radians_) * delayed_c_[0];
}

}  // namespace furrow
