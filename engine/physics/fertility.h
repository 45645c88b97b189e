#pragma once

#include "engine/data/estimate.h"

namespace furrow {

// What is known of a soil; anything may be absent.
struct SoilFacts {
  double ph_h2o = kAbsent;
  double potassium_mg_per_kg = kAbsent;
  double coarse_pct = kAbsent;
  Estimate soc_g_per_kg;
  Estimate cec_cmol_per_kg;
};

// Limits of the Fertility Capability Classification (Sanchez 2003), with iSDAsoil's thresholds.
// A limit whose inputs are absent is not flagged.
Flags FertilityFlags(const SoilFacts& soil);

}  // namespace furrow
