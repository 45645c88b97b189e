#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DecisionsTest, AnswersBothExamplesInEveryFormat) {
  for (const auto& [command, result] : {std::pair<std::string, std::string>("plan", "cost_per_ha"),
                                        {"outlook", "ready_date_p50"}}) {
    for (const char* format : {"csv", "table", "json"}) {
      const Outcome run = RunFurrow({command, Example(command + ".csv"), "--format", format});
      EXPECT_EQ(run.exit_code, 0) << run.err;
      EXPECT_THAT(run.out, HasSubstr(result));
      EXPECT_THAT(run.out, testing::Not(HasSubstr("-0.0 ")));
    }
  }
}

TEST(DecisionsTest, APlanInAFarmersOwnHeadersAndUnitsIsTheMetricOne) {
  const ScratchFolder folder;
  const std::string typed = folder.Write(
      "us.csv",
      "Rated power (kW),Drive,Implement,Width (m),Diesel price ($/gal),Wage (USD/h),Machine price "
      "($/h)\n130,mfwd,moldboard_plow,2,3.785411784,25,60\n");
  const std::string clean = folder.Write(
      "metric.csv",
      "rated_power_kw,drive,implement,width_m,fuel_price_per_l,labor_price_per_h,machine_price_per_"
      "h\n130,mfwd,moldboard_plow,2,1,25,60\n");

  const double per_ha = std::stod(RunFurrow({"plan", clean}).Column("cost_per_ha").at(0));
  const Outcome us = RunFurrow({"plan", typed, "--units", "us"});
  EXPECT_NEAR(std::stod(us.Column("cost_per_ac").at(0)), per_ha * 0.40468564, 1e-4) << us.err;
}

TEST(DecisionsTest, APlanSaysWhyAnEnginesPowerIsNotItsRating) {
  const Outcome run = RunFurrow({"plan", "--set", "engine_power_kw=130", "--set", "drive=mfwd"});

  EXPECT_THAT(run.err, HasSubstr("call it rated power"));
}

TEST(DecisionsTest, AColdEnsembleFromOpenMeteoKeepsTheSoilColderThanAWarmOne) {
  const ScratchFolder folder;
  const auto last_day_c = [&](const std::string& mean_c) {
    const std::string days = "[" + mean_c + "," + mean_c + "," + mean_c + "]";
    const std::string ensemble = folder.Write(
        "ensemble.json",
        R"({"latitude":42.0,"longitude":-93.6,"utc_offset_seconds":-21600,"daily_units":{"time":
        "iso8601","temperature_2m_mean":"°C","temperature_2m_mean_member01":"°C"},"daily":{"time":
        ["2026-03-02","2026-03-03","2026-03-04"],"temperature_2m_mean":)" +
            days + R"(,"temperature_2m_mean_member01":)" + days + "}}");
    const Outcome run = RunFurrow(
        {"outlook", Example("outlook.csv"), ensemble, "--set", "outlook_until=2026-03-04"});
    EXPECT_THAT(run.Column("date"),
                ElementsAre("2026-03-01", "2026-03-02", "2026-03-03", "2026-03-04"))
        << run.err;
    return std::stod(run.Column("soil_temp_5cm_c").at(3));
  };

  EXPECT_GT(last_day_c("16"), last_day_c("-8") + 4);
}

}  // namespace
}  // namespace furrow
