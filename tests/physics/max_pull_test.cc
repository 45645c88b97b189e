#include "engine/physics/tractor.h"
#include "engine/stats/random.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

// At a crawl the power gives out only near the slip at which the tires dig in, if at all.
TEST(MaxPullTest, TakesAllThePowerOrAllTheGripAtACrawl) {
  Random random(8);
  for (int trial = 0; trial < 5000; ++trial) {
    const Tractor tractor = {
        .mass_kg = random.Uniform(3000, 18000),
        .front = {.tire = *ParseTire("420/85R28"), .driven = random.Chance(0.5)},
        .rear = {*ParseTire(random.Chance(0.5) ? "520/85R38" : "18.4-38")},
        .wheelbase_m = 3.2,
        .rear_weight_share = 0.7,
        .hitch_height_m = 0.5,
        .tire_deflection = 0.2};
    const TractorOnSoil on_soil(
        tractor, {random.Uniform(800, 2500), random.Uniform(-0.1, 0.1), random.Uniform(1, 4.5)});
    const double kw = random.Uniform(20, 250);
    const double max_kn = on_soil.MaxPullKn(kw, /*speed_km_per_h=*/2);
    if (max_kn == 0) continue;
    const std::optional<Pulling> more = on_soil.Pull(max_kn * 1.0001);

    ASSERT_LE(on_soil.Pull(max_kn * 0.9999).value().AxlePowerKw(2), kw) << trial;
    ASSERT_TRUE(!more || more->AxlePowerKw(2) > kw) << trial;
  }
}

}  // namespace
}  // namespace furrow
