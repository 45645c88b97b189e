#pragma once

#include "planning.h"

namespace furrow {

// The planner's rival. It shares no code with the planner: it restates the rules of
// docs/methods/planning.md, and asks Model::Predict about every point of a grid of speeds and
// masses, and then of finer grids around the best.
struct GridSize {
  int speeds;
  int masses;
  int zooms;
};

// The least of the objective for a hectare; infinite if no point keeps to the limits. The line must
// hold what the plan assumed. `knows_mass` is whether its mass was given.
double LeastOnGrid(const Line& line, bool knows_mass, const GridSize& size);

double ObjectiveOf(const Line& line, double liters_per_ha, double speed_km_per_h);

// John Deere's rule.
double DeereMassKg(const Line& line, double speed_km_per_h);

// For `axle`, "front" or "rear": what one tire carries over what it is rated for. Absent without a
// rating.
double ShareOfRating(const Line& line, const std::string& axle, double mass_kg, double draft_kn);

}  // namespace furrow
