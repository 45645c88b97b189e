#include "engine/tasks/soil_properties/derived.h"

#include <algorithm>
#include <cmath>

#include "engine/data/vocabulary.h"
#include "engine/physics/soil_water.h"
#include "engine/tasks/interval.h"

namespace furrow {
namespace {

namespace q = quantity;

// Labs turn carbon into organic matter by van Bemmelen's factor, 1.724. In soils it runs from 1.4
// to 2.5 (Pribyl 2010, Geoderma 156:75).
constexpr Estimate kMatterPerCarbon = {1.724, 1.4, 2.5};

// Half an interval is this times the root of the estimate, in percent by volume. Set to hold nine
// in ten of the layers outside Florida in a worldwide compilation
// (docs/methods/built-in-models.md).
constexpr double kCapacitySpread = 3.1;
constexpr double kWiltingSpread = 2.6;

// The two are independent, so their logarithms add in quadrature on each side.
Estimate Product(const Estimate& amount, const Estimate& factor) {
  const double value = amount.value * factor.value;
  if (amount.value == 0) return {0, 0, amount.high * factor.value};
  const auto reach = [&](double Estimate::* end) {
    return std::exp(std::hypot(std::log(std::max(0.0, amount.*end) / amount.value),
                               std::log(factor.*end / factor.value)));
  };
  return {value, value / reach(&Estimate::low), value * reach(&Estimate::high)};
}

}  // namespace

Estimate CarbonInOrganicMatter(const Estimate& organic_matter_pct) {
  return Product(organic_matter_pct, {10 / kMatterPerCarbon.value, 10 / kMatterPerCarbon.high,
                                      10 / kMatterPerCarbon.low});
}

Estimate OrganicMatterOfCarbon(const Estimate& soc_g_per_kg) {
  return Product(soc_g_per_kg, kMatterPerCarbon.Times(0.1));
}

void CheckCarbonAgainstOrganicMatter(const Row& row, Answer& answer) {
  // Loss on ignition reads high in clay, and both are rounded.
  constexpr double kSlackPct = 1;
  const double matter_pct = row.Number(q::kOrganicMatter);
  const double carbon_pct = row.Number(q::kSoc) / 10;
  const bool at_odds = matter_pct < carbon_pct || matter_pct > 4 * carbon_pct + kSlackPct;
  if (!at_odds) return;
  answer.Warn(
      code::kUnusualReading, q::kSoc.name,
      Compose("is %s, where %s of %s means about %s. Is one of them in another unit?",
              {AmountOf(q::kSoc, row.Number(q::kSoc)), q::kOrganicMatter,
               AmountOf(q::kOrganicMatter, matter_pct),
               AmountOf(q::kSoc, Significant(10 * matter_pct / kMatterPerCarbon.value, 2))}));
}

// The mixing equation of Adams (1973), with the densities that Post and Kwon (2000) give it. The
// spread is a judgment.
Estimate OrganicSoilDensity(double organic_matter_pct) {
  constexpr double kOrganicGPerCm3 = 0.244;
  constexpr double kMineralGPerCm3 = 1.64;
  const double density =
      100 / (organic_matter_pct / kOrganicGPerCm3 + (100 - organic_matter_pct) / kMineralGPerCm3);
  return Width{std::log(2)}.Around(density, Scale::kLog);
}

WaterEstimates EstimateWater(const SoilMakeup& soil, Answer& answer) {
  if (!IsPresent(soil.sand_pct + soil.clay_pct + soil.organic_matter_pct)) return {};
  Novelty novelty;
  if (soil.clay_pct > kRetentionMostClayPct ||
      soil.organic_matter_pct > kRetentionMostOrganicMatterPct) {
    novelty.NoteUnknown();
    answer.Warn(code::kOutsideTraining, q::kFieldCapacity.name,
                "may be too low, because this soil has more clay or organic matter than the "
                "equation covers.");
  }
  const auto [capacity_pct, wilting_pct] =
      RetentionOf(soil.sand_pct, soil.clay_pct, soil.organic_matter_pct);
  // No more water than the pores hold, at the least density that the soil may have. The interval
  // may reach past that, as a tenth of the measured values do.
  const double share = std::fmin(1, PorosityPct(soil.density.low) / capacity_pct);
  const auto estimate = [&](double pct, double spread) {
    return novelty.Widen({spread * std::sqrt(pct)}).Around(share * pct);
  };
  return {estimate(capacity_pct, kCapacitySpread), estimate(wilting_pct, kWiltingSpread)};
}

}  // namespace furrow
