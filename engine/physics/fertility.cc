#include "engine/physics/fertility.h"

namespace furrow {

Flags FertilityFlags(const SoilFacts& soil) {
  // Every comparison with an absent value is false.
  const double ph = soil.ph_h2o;
  Flags flags;
  if (ph < 3.5) flags.push_back({"sulfidic", true});
  if (ph >= 3.5 && ph <= 5.5 && soil.soc_g_per_kg.value < 120) {
    flags.push_back({"aluminum_toxicity", soil.soc_g_per_kg.basis == Basis::kMeasured});
  }
  if (ph > 7.3) flags.push_back({"calcareous", true});
  if (soil.cec_cmol_per_kg.value < 4) {
    flags.push_back({"high_leaching", soil.cec_cmol_per_kg.basis == Basis::kMeasured});
  }
  if (soil.potassium_mg_per_kg < 78 && ph < 7.5) flags.push_back({"low_potassium", true});
  if (soil.coarse_pct > 10) flags.push_back({"gravelly", true});
  return flags;
}

}  // namespace furrow
