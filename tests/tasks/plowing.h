#pragma once

#include "tests/support/models/ask.h"

namespace furrow {

inline const Line kPlow = {{"implement", "moldboard_plow"},
                           {"width_m", 1.8},
                           {"depth_cm", 20.0},
                           {"soil_texture", "medium"},
                           {"speed_km_per_h", 7.0}};
inline const Line kTractor = {{"cone_index_kpa", 1200.0},  {"tractor_mass_kg", 8200.0},
                              {"drive", "mfwd"},           {"rated_power_kw", 135.0},
                              {"front_tire", "420/85R28"}, {"rear_tire", "520/85R38"}};

// The built-in's answer for that plow and tractor.
inline Reply Plowing(const Line& changes = {}) {
  return Ask(Builtin("traction"), With(With(kPlow, kTractor), changes));
}

}  // namespace furrow
