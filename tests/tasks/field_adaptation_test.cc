// Every sample here is simulated.

#include "engine/stats/random.h"
#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"

namespace furrow {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Line kTopsoil = {
    {"latitude", 52.4}, {"longitude", 14.2}, {"top_cm", 0.0}, {"bottom_cm", 30.0}};
const TrainingSpec kSpec = {.task = "soil-properties",
                            .targets = {"soc_g_per_kg", "biomass_t_per_ha", "ph_h2o"},
                            .learner = {"linear"}};

std::vector<Line> Samples(size_t count) {
  Random random(71);
  std::vector<Line> samples(count);
  for (size_t i = 0; i < count; ++i) {
    const double conductivity = random.Uniform(10, 50);
    samples[i] = With(
        kTopsoil, {{"sample", "bag " + std::to_string(i)},
                   {"conductivity", conductivity},
                   {"soc_g_per_kg", 30 * std::exp(conductivity / 100) * random.Uniform(0.97, 1.03)},
                   {"biomass_t_per_ha", conductivity / 5 + random.Uniform(-0.2, 0.2)},
                   {"ph_h2o", 5 + conductivity / 25 + random.Uniform(-0.1, 0.1)}});
  }
  return samples;
}

Reply General(const Line& sample) { return Ask(Builtin("soil-properties"), sample); }

TEST(FieldAdaptationTest, LearnsFurtherTargetsFromFurtherInputsAndLeavesTheRestToTheBuiltIn) {
  const auto model = ModelOf(kSpec, Samples(60));
  const Reply reply = Ask(*model, With(kTopsoil, {{"conductivity", 40.0}}));

  EXPECT_NEAR(reply["soc_g_per_kg"].value, 30 * std::exp(0.4), 1);
  EXPECT_NEAR(reply["biomass_t_per_ha"].value, 8, 0.15);
  EXPECT_NEAR(reply["ph_h2o"].value, 6.6, 0.1);
  EXPECT_EQ(reply["biomass_t_per_ha"].basis, Basis::kCalibrated);
  EXPECT_EQ(reply["cec_cmol_per_kg"].high, General(kTopsoil)["cec_cmol_per_kg"].high);
  EXPECT_THAT(reply.warnings(), testing::IsEmpty());
  EXPECT_EQ(model->summary().about().license(), "CC BY-SA 4.0");
  EXPECT_THAT(model->summary().evaluation().notes(), Contains(HasSubstr("not used: \"sample\"")));
}

TEST(FieldAdaptationTest, AnswersWithTheFieldsLevelWhereAnInputIsMissing) {
  const Reply reply = Ask(*ModelOf(kSpec, Samples(60)), kTopsoil);

  EXPECT_NEAR(reply["biomass_t_per_ha"].value, 6, 0.7);
  EXPECT_GT(reply["biomass_t_per_ha"].high, 8.5);
  EXPECT_THAT(reply.warnings(), Contains("missing_input:conductivity"));
}

TEST(FieldAdaptationTest, LeavesSubsoilAndFarPlacesToTheBuiltIn) {
  const auto model = ModelOf(kSpec, Samples(60));
  const Line far = With(kTopsoil, {{"latitude", -20.0}, {"conductivity", 30.0}});
  const Estimate deep =
      Ask(*model,
          With(kTopsoil,
               {{"top_cm", 80.0}, {"bottom_cm", 120.0}, {"conductivity", 30.0}}))["soc_g_per_kg"];

  EXPECT_EQ(Ask(*model, far)["soc_g_per_kg"].value, General(far)["soc_g_per_kg"].value);
  EXPECT_THAT(Ask(*model, far).warnings(), Contains("outside_training_range:latitude"));
  EXPECT_LT(deep.value, 20);
  EXPECT_EQ(deep.basis, Basis::kNominal);
}

TEST(FieldAdaptationTest, TwoSamplesMoveTheLevelPartOfTheWayAndKeepAWideInterval) {
  const std::vector<Line> samples = {With(kTopsoil, {{"soc_g_per_kg", 60.0}}),
                                     With(kTopsoil, {{"soc_g_per_kg", 64.0}})};
  const Estimate own =
      Ask(*ModelOf({.task = "soil-properties"}, samples), kTopsoil)["soc_g_per_kg"];

  EXPECT_GT(own.value, 1.5 * General(kTopsoil)["soc_g_per_kg"].value);
  EXPECT_LT(own.value, 60);
  EXPECT_GT(own.high, 2 * own.value);
  EXPECT_EQ(own.basis, Basis::kNominal);
}

TEST(FieldAdaptationTest, FromScratchItHoldsNothingOfTheBuiltIn) {
  TrainingSpec spec = kSpec;
  spec.from_scratch = true;
  const std::string file = Must(TrainOn(spec, Samples(60)));
  const Reply reply = Ask(*Must(Model::Load(file)), With(kTopsoil, {{"conductivity", 40.0}}));

  EXPECT_LT(file.size(), 10000);
  EXPECT_NEAR(reply["biomass_t_per_ha"].value, 8, 0.15);
  EXPECT_FALSE(IsPresent(reply["cec_cmol_per_kg"]));
}

}  // namespace
}  // namespace furrow
