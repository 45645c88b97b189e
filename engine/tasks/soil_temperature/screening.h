#pragma once

#include <vector>

#include "engine/tasks/soil_temperature/stages.h"

namespace furrow {

// What screening took from one probe's record.
struct ProbeFault {
  size_t depth = 0;
  size_t readings = 0;  // in the whole record
  size_t dropped = 0;
  double mean_error_c = 0;  // of those dropped, over the general estimate
  // The longest unbroken run of them.
  Date first;
  Date last;
};

// Removes the readings that a working probe would not have given, as judged by the general
// `stages`: lone wild ones, whole spells of them with the days between, and a stuck probe's.
std::vector<ProbeFault> ScreenProbes(const SoilStages& stages, Site& site);

}  // namespace furrow
