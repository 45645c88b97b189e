#include "engine/physics/draft.h"

#include <algorithm>

namespace furrow {
namespace {

using enum SizeUnit;

constexpr Implement kImplements[] = {
    {"subsoiler_narrow_point", kTools, true, 226, 0, 1.8, {1, 0.7, 0.45}, 0.5},
    {"subsoiler_30cm_winged", kTools, true, 294, 0, 2.4, {1, 0.7, 0.45}, 0.5},
    {"moldboard_plow", kMeters, true, 652, 0, 5.1, {1, 0.7, 0.45}, 0.4},
    {"chisel_5cm_straight", kTools, true, 91, 5.4, 0, {1, 0.85, 0.65}, 0.5},
    {"sweep_plow_primary", kMeters, true, 390, 19, 0, {1, 0.85, 0.65}, 0.45},
    {"disk_tandem_primary", kMeters, true, 309, 16, 0, {1, 0.88, 0.78}, 0.5},
    {"disk_tandem_secondary", kMeters, true, 216, 11.2, 0, {1, 0.88, 0.78}, 0.3},
    {"disk_offset_primary", kMeters, true, 364, 18.8, 0, {1, 0.88, 0.78}, 0.5},
    {"disk_offset_secondary", kMeters, true, 254, 13.2, 0, {1, 0.88, 0.78}, 0.3},
    {"disk_gang_single_primary", kMeters, true, 124, 6.4, 0, {1, 0.88, 0.78}, 0.25},
    {"disk_gang_single_secondary", kMeters, true, 86, 4.5, 0, {1, 0.88, 0.78}, 0.2},
    {"field_cultivator_primary", kTools, true, 46, 2.8, 0, {1, 0.85, 0.65}, 0.3},
    {"field_cultivator_secondary", kTools, true, 32, 1.9, 0, {1, 0.85, 0.65}, 0.25},
    {"disk_bedder", kRows, true, 185, 9.5, 0, {1, 0.88, 0.78}, 0.4},
    {"planter_mounted_seed_only", kRows, false, 500, 0, 0, {1, 1, 1}, 0.25},
    {"planter_drawn_seed_only", kRows, false, 900, 0, 0, {1, 1, 1}, 0.25},
    {"planter_drawn_seed_fert_herbicide", kRows, false, 1550, 0, 0, {1, 1, 1}, 0.25},
    {"planter_no_till_1_coulter", kRows, false, 1820, 0, 0, {1, 0.96, 0.92}, 0.25},
    {"grain_drill_under_2.4m", kRows, false, 400, 0, 0, {1, 1, 1}, 0.25},
    {"grain_drill_2.4_to_3.7m", kRows, false, 300, 0, 0, {1, 1, 1}, 0.25},
    {"grain_drill_over_3.7m", kRows, false, 200, 0, 0, {1, 1, 1}, 0.25},
};

}  // namespace

double Implement::DraftKn(double soil_factor, double speed_km_per_h, double size,
                          double depth_cm) const {
  const double per_unit_n = a + (b + c * speed_km_per_h) * speed_km_per_h;
  return soil_factor * per_unit_n * size * (uses_depth ? depth_cm : 1) / 1000;
}

std::span<const Implement> Implements() { return kImplements; }

const Implement* FindImplement(std::string_view name) {
  const Implement* found = std::ranges::find(kImplements, name, &Implement::name);
  return found == std::end(kImplements) ? nullptr : found;
}

}  // namespace furrow
