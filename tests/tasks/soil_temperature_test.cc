#include <algorithm>
#include <numbers>
#include <numeric>

#include "engine/data/date.h"
#include "engine/stats/random.h"
#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"
#include "weather.h"

namespace furrow {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double Width(const Estimate& estimate) { return estimate.high - estimate.low; }

void Blank(std::vector<Line>& days, size_t first, size_t count) {
  for (size_t day = first; day < first + count; ++day) days[day].erase("air_temp_max_c");
}

TEST(SoilTemperatureTest, DeepSoilSwingsLessAndLater) {
  const Reply reply = AskSite(Soil(), Weather(730, {{"results_from", "2023-01-01"}}));
  const std::vector<double> shallow = Values(reply, "soil_temp_5cm_c");
  const std::vector<double> deep = Values(reply, "soil_temp_100cm_c");

  ASSERT_EQ(deep.size(), 365);
  EXPECT_THAT(reply.warnings(), IsEmpty());
  EXPECT_LT(std::ranges::max(deep), std::ranges::max(shallow) - 3);
  EXPECT_GT(std::ranges::min(deep), std::ranges::min(shallow) + 2);
  EXPECT_LT(deep[120], shallow[120]);
  EXPECT_GT(deep[320], shallow[320]);
}

TEST(SoilTemperatureTest, TheSouthMirrorsTheNorthHalfAYearOn) {
  const Line site = {{"threshold_c", 10.0}};
  const Reply north = AskSite(Soil(), Weather(200, site));
  const Reply south = AskSite(Soil(), Weather(200, site, /*south=*/true));

  for (size_t day = 14; day < 200; ++day) EXPECT_NEAR(Values(south)[day], Values(north)[day], 1);
  EXPECT_EQ(north.Assumed("search_from"), "2022-02-01");
  EXPECT_EQ(south.Assumed("search_from"), "2022-08-01");
}

TEST(SoilTemperatureTest, ShorterHistoriesAndNoRainGetWiderIntervals) {
  const Reply reply = AskSite(Soil(), Weather(400));
  const std::vector<Estimate> days = reply.Days("soil_temp_100cm_c");
  const Reply dry = AskSite(Soil(), Weather(400, {{"precipitation_mm", kAbsent}}));

  for (size_t day = 1; day < days.size(); ++day)
    ASSERT_LE(Width(days[day]), Width(days[day - 1]) + 1e-9);
  EXPECT_GT(Width(days[13]), 1.1 * Width(days.back()));
  EXPECT_THAT(reply.warnings(), ElementsAre("short_history:date"));
  EXPECT_GT(Width(dry.Days(kSeedTemp).back()), Width(reply.Days(kSeedTemp).back()));
}

TEST(SoilTemperatureTest, AReadingAnchorsTheDaysAfterItAndNotItsOwn) {
  std::vector<Line> days = Weather(200, {{"surface", "grass"}});
  const Reply plain = AskSite(Soil(), days);
  days[150][kSeedTemp] = Values(plain)[150] + 3;
  const Reply anchored = AskSite(Soil(), days);
  const auto shift = [&](size_t day, const char* name) {
    return Values(anchored, name)[day] - Values(plain, name)[day];
  };

  EXPECT_EQ(shift(150, kSeedTemp), 0);
  EXPECT_NEAR(shift(151, kSeedTemp), 2.8, 0.5);
  EXPECT_GT(shift(151, "soil_temp_20cm_c"), 1.5);
  EXPECT_LT(shift(199, kSeedTemp), shift(151, kSeedTemp));
  EXPECT_LT(Width(anchored.Days(kSeedTemp)[151]), Width(plain.Days(kSeedTemp)[151]) / 2);
}

TEST(SoilTemperatureTest, AssumesBareSoilWhichIsReadySooner) {
  const Reply bare = AskSite(Soil(), Weather(200, {{"threshold_c", 10.0}}));
  const Reply grass = AskSite(Soil(), Weather(200, {{"threshold_c", 10.0}, {"surface", "grass"}}));

  EXPECT_EQ(bare.Assumed("surface"), "bare");
  EXPECT_EQ(grass.Assumed("surface"), "");
  EXPECT_LT(bare.Text("ready_date"), grass.Text("ready_date"));
  EXPECT_EQ(bare.Days(kSeedTemp).back().basis, Basis::kCalibrated);
  EXPECT_THAT(AskSite(Soil(), Weather(20, {{"latitude", 30.0}})).warnings(),
              testing::Contains("outside_training_range:latitude"));
}

TEST(SoilTemperatureTest, BareSoilsDifferenceIsDampedWithDepthAndNominalThere) {
  const Reply bare = AskSite(Soil(), Weather(730));
  const Reply grass = AskSite(Soil(), Weather(730, {{"surface", "grass"}}));
  double shallower_size = HUGE_VAL;
  double shallower_jitter = HUGE_VAL;
  for (const char* name :
       {kSeedTemp, "soil_temp_20cm_c", "soil_temp_50cm_c", "soil_temp_100cm_c"}) {
    const std::vector<double> own = Values(bare, name);
    const std::vector<double> other = Values(grass, name);
    double size = 0;
    double jitter = 0;
    for (size_t day = 365; day < 730; ++day) {
      size += std::abs(own[day] - other[day]);
      jitter += std::abs(own[day] - other[day] - own[day - 1] + other[day - 1]);
    }
    EXPECT_LT(size, std::exchange(shallower_size, size)) << name;
    EXPECT_LT(jitter, std::exchange(shallower_jitter, jitter)) << name;
    EXPECT_GT(own[530], other[530]) << name;
  }
  EXPECT_EQ(bare.Days("soil_temp_20cm_c").back().basis, Basis::kNominal);
  EXPECT_EQ(grass.Days("soil_temp_20cm_c").back().basis, Basis::kCalibrated);
}

TEST(SoilTemperatureTest, AForecastsIntervalsGrowWithItsLeadAndAreNominal) {
  const auto known = AskSite(Soil(), Weather(120)).Days(kSeedTemp);
  const auto days =
      AskSite(Soil(), Weather(120, {{"forecast_from", "2022-04-11"}})).Days(kSeedTemp);

  EXPECT_EQ(days[99].high, known[99].high);
  EXPECT_EQ(days[99].basis, Basis::kCalibrated);
  for (size_t day = 100; day < days.size(); ++day) {
    EXPECT_EQ(days[day].value, known[day].value);
    EXPECT_GT(Width(days[day]), Width(days[day - 1]));
    EXPECT_EQ(days[day].basis, Basis::kNominal);
  }
  EXPECT_THAT(AskSite(Soil(), Weather(20, {{"forecast_from", "2023-01-01"}})).warnings(),
              testing::Contains("unused_input:forecast_from"));
}

TEST(SoilTemperatureTest, IgnoresAWildReadingAndSaysSo) {
  std::vector<Line> days = Weather(60);
  const Reply plain = AskSite(Soil(), days);
  days[40][kSeedTemp] = -40.0;

  EXPECT_EQ(Values(AskSite(Soil(), days)), Values(plain));
  EXPECT_THAT(AskSite(Soil(), days).warnings(), Contains("reading_ignored:soil_temp_10cm_c"));
}

TEST(SoilTemperatureTest, AnUnusualReadingWidensTheIntervalUntilAnotherConfirmsIt) {
  std::vector<Line> days = Weather(160);
  const std::vector<double> plain = Values(AskSite(Soil(), days));
  days[140][kSeedTemp] = plain[140] - 12;
  days[141][kSeedTemp] = plain[141] - 12;
  const Reply reply = AskSite(Soil(), days);

  EXPECT_THAT(reply.warnings(), Contains("unusual_reading:soil_temp_10cm_c"));
  EXPECT_GT(reply.Days(kSeedTemp)[141].high, plain[141]);
  EXPECT_LT(Width(reply.Days(kSeedTemp)[142]), 3);
}

TEST(SoilTemperatureTest, FillsAShortGapTheSameWhetherItsDaysAreBlankOrSkipped) {
  std::vector<Line> blank = Weather(150, {{"precipitation_mm", kAbsent}});
  std::vector<Line> skipped = blank;
  Blank(blank, 120, 4);
  skipped.erase(skipped.begin() + 120, skipped.begin() + 124);
  const Reply reply = AskSite(Soil(), blank);

  EXPECT_THAT(reply.warnings(), Contains("gap_filled:air_temp_min_c"));
  EXPECT_GT(Width(reply.Days(kSeedTemp)[123]), Width(reply.Days(kSeedTemp)[119]));
  EXPECT_EQ(Values(AskSite(Soil(), skipped)).size(), 146);
  EXPECT_EQ(Values(AskSite(Soil(), skipped)).back(), Values(reply).back());
}

TEST(SoilTemperatureTest, StartsAgainAfterALongGap) {
  std::vector<Line> days = Weather(200);
  Blank(days, 100, 40);
  const Reply reply = AskSite(Soil(), days);
  const Reply fresh = AskSite(Soil(), {days.begin() + 140, days.end()});

  EXPECT_THAT(reply.warnings(), Contains("warm_up_restarted:date"));
  EXPECT_FALSE(IsPresent(reply.Days(kSeedTemp)[120]));
  EXPECT_EQ(Values(reply).back(), Values(fresh).back());
}

TEST(SoilTemperatureTest, TheReadyDateIsTheFirstWarmFiveDayMean) {
  const std::vector<Line> days = Weather(200, {{"threshold_c", 10.0}, {"hold_days", 0.0}});
  const Reply reply = AskSite(Soil(), days);
  const std::vector<double> values = Values(reply);
  size_t day = 31;
  while (std::reduce(&values[day - 4], &values[day + 1]) / 5 < 10) ++day;

  EXPECT_EQ(reply.Text("ready_status"), "reached");
  EXPECT_EQ(reply.Text("ready_date"), std::get<std::string>(days[day].at("date")));
  EXPECT_LT(reply.Text("ready_date_earliest"), reply.Text("ready_date"));
  EXPECT_GT(reply.Text("ready_date_latest"), reply.Text("ready_date"));
}

TEST(SoilTemperatureTest, DailyReadingsSettleTheReadyDate) {
  std::vector<Line> days = Weather(200, {{"threshold_c", 10.0}});
  const std::vector<double> usual = Values(AskSite(Soil(), days));
  const size_t warm = std::ranges::find_if(usual, [](double c) { return c > 10; }) - usual.begin();
  // The five-day mean passes 10 °C on the third warm day.
  for (size_t day = 0; day < days.size(); ++day) {
    const double near_c = std::clamp(usual[day], 9.0, 11.0);
    const double off_c = std::abs(usual[day] - 10) > 3 ? usual[day] - near_c : 0;
    days[day][kSeedTemp] = (day < warm ? 9.0 : 11.0) + off_c;
  }
  const Reply reply = AskSite(Soil(), days);

  EXPECT_EQ(reply.Text("ready_date"), std::get<std::string>(days[warm + 2].at("date")));
  EXPECT_EQ(reply.Text("ready_date_earliest"), reply.Text("ready_date"));
  EXPECT_EQ(reply.Text("ready_date_latest"), reply.Text("ready_date"));
}

TEST(SoilTemperatureTest, AThawThatDoesNotHoldIsNoPlantingDate) {
  // Ten mild days from 10 February.
  const auto after_a_thaw = [](size_t length, const Line& site) {
    std::vector<Line> days = Weather(length, site);
    for (size_t day = 40; day < 50; ++day) {
      days[day]["air_temp_min_c"] = 15.0;
      days[day]["air_temp_max_c"] = 24.0;
    }
    return AskSite(Soil(), days);
  };
  const Line corn = {{"threshold_c", 10.0}};

  const Reply cold_again = after_a_thaw(62, corn);
  EXPECT_EQ(cold_again.Text("ready_status"), "not_yet");
  EXPECT_EQ(cold_again.Text("ready_now"), "false");
  EXPECT_GT(after_a_thaw(200, corn).Text("ready_date"), "2022-03-15");
  EXPECT_EQ(after_a_thaw(200, corn).Text("ready_now"), "true");
  // With no hold, or no later days to go by, the thaw counts.
  const std::string thaw =
      after_a_thaw(62, {{"threshold_c", 10.0}, {"hold_days", 0.0}}).Text("ready_date");
  EXPECT_THAT(thaw, HasSubstr("2022-02-1"));
  EXPECT_EQ(after_a_thaw(50, corn).Text("ready_date"), thaw);
}

TEST(SoilTemperatureTest, SaysWhenTheSoilIsNotYetOrAlwaysWarm) {
  const Reply cold = AskSite(Soil(), Weather(60, {{"threshold_c", 10.0}}));
  const Reply warm =
      AskSite(Soil(), Weather(200, {{"threshold_c", 10.0}, {"search_from", "2022-06-15"}}));

  EXPECT_EQ(cold.Text("ready_status"), "not_yet");
  EXPECT_EQ(cold.Text("ready_date"), "");
  EXPECT_EQ(warm.Text("ready_status"), "always_above");
  EXPECT_EQ(AskSite(Soil(), Weather(60)).Text("ready_status"), "");
}

TEST(SoilTemperatureTest, AGapAcrossTheThresholdLeavesTheDateOpen) {
  std::vector<Line> days = Weather(200, {{"threshold_c", 10.0}});
  Blank(days, 70, 90);
  const Reply after_gap = AskSite(Soil(), days);
  days.resize(150);
  const Reply in_gap = AskSite(Soil(), days);

  EXPECT_EQ(after_gap.Text("ready_date"), "2022-06-14");
  EXPECT_EQ(after_gap.Text("ready_date_earliest"), "2022-03-19");
  EXPECT_THAT(after_gap.warnings(), Contains("result_omitted:ready_date"));
  EXPECT_EQ(in_gap.Text("ready_status"), "");
}

TEST(SoilTemperatureTest, GivesOnlyTheDepthsAskedFor) {
  const Reply reply = AskSite(Soil(), Weather(20, {{"depths_cm", "5 50"}}));

  EXPECT_EQ(Values(reply, "soil_temp_50cm_c").size(), 20);
  EXPECT_THAT(Values(reply), IsEmpty());
  EXPECT_THAT(AskSite(Soil(), Weather(20, {{"depths_cm", "15"}})).error(),
              HasSubstr("5, 10, 20, 50, 100"));
}

TEST(SoilTemperatureTest, NamesTheDayThatIsWrong) {
  const auto error_with = [](const Line& change) {
    std::vector<Line> days = Weather(20);
    days[7] = With(days[7], change);
    return AskSite(Soil(), days).error();
  };

  EXPECT_THAT(error_with({{"date", "2022-01-07"}}),
              HasSubstr("rows[0].days[7].date repeats 2022-01-07"));
  EXPECT_THAT(error_with({{"date", "2021-01-08"}}), HasSubstr("expected rising dates"));
  EXPECT_THAT(error_with({{"date", ""}}), HasSubstr("days[7].date is missing"));
  EXPECT_THAT(error_with({{"air_temp_min_c", 30.0}}), HasSubstr("swapped"));
  EXPECT_THAT(error_with({{"air_temp_max_c", 71.0}}), HasSubstr("days[7].air_temp_max_c is 71"));
}

TEST(SoilTemperatureTest, NoticesFahrenheitThatIsInRangeAsCelsius) {
  const auto winter = [](double min, double max, double reading = kAbsent) {
    return AskSite(
        Soil(),
        Weather(20, {{"air_temp_min_c", min}, {"air_temp_max_c", max}, {kSeedTemp, reading}}));
  };

  std::vector<Line> late_winter = Weather(75, {{"air_temp_min_c", 18.0}, {"air_temp_max_c", 38.0}});
  late_winter.erase(late_winter.begin(), late_winter.begin() + 45);

  EXPECT_THAT(AskSite(Soil(), late_winter).error(), HasSubstr("Fahrenheit"));
  EXPECT_THAT(winter(8, 27).warnings(), Contains("outside_training_range:air_temp_max_c"));
  EXPECT_THAT(winter(-4, 5, /*reading=*/35).error(), HasSubstr("Fahrenheit"));
}

TEST(SoilTemperaturePropertyTest, AnswersAreSoundAndNeverDependOnLaterDays) {
  Random random(42);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Line> days = Weather(120, {{"latitude", random.Uniform(0, 60)}});
    for (Line& day : days) {
      if (random.Chance(0.1)) day[kSeedTemp] = random.Uniform(0, 8);
    }
    Blank(days, 1 + random.Below(90), random.Below(25));
    const size_t cut = 1 + random.Below(119);
    const Reply whole = AskSite(Soil(), days);
    days.resize(cut);
    days.back()[kSeedTemp] = 1.0;
    const std::vector<double> early = Values(AskSite(Soil(), days));

    ASSERT_TRUE(IsSound(Soil(), whole.results())) << trial;
    ASSERT_EQ(early.size(), cut) << trial;
    for (size_t day = 0; day < cut; ++day) {
      ASSERT_THAT(early[day], testing::NanSensitiveDoubleEq(Values(whole)[day])) << trial;
    }
  }
}

TEST(SoilTemperatureTrainingTest, LearnsOneSiteAtTheDepthThatItWasGiven) {
  std::vector<Line> days = Weather(800);
  const std::vector<double> general = Values(AskSite(Soil(), days));
  for (size_t day = 0; day < days.size(); ++day) days[day][kSeedTemp] = general[day] + 4;
  const auto model =
      ModelOf({.task = "soil-temperature", .learner = {"linear"}, .from_scratch = true}, days);

  const Reply reply = AskSite(*model, Weather(800));
  EXPECT_NEAR(Values(reply)[600], general[600] + 4, 0.7);
  EXPECT_THAT(Values(reply, "soil_temp_5cm_c"), IsEmpty());
}

TEST(SoilTemperatureTrainingTest, AHistoryThatOneDayTestedGetsNoNarrowerInterval) {
  Random random(43);
  std::vector<Line> days = Weather(365);
  const std::vector<double> general = Values(AskSite(Soil(), days));
  for (size_t day = 0; day < days.size(); ++day)
    days[day][kSeedTemp] = general[day] + random.Uniform(-1, 1);
  const auto model =
      ModelOf({.task = "soil-temperature", .learner = {"linear"}, .from_scratch = true}, days);
  const std::vector<Estimate> estimates = AskSite(*model, Weather(365)).Days(kSeedTemp);

  EXPECT_EQ(estimates[364].basis, Basis::kNominal);
  EXPECT_NEAR(Width(estimates[364]), Width(estimates[363]), 1e-9);
}

}  // namespace
}  // namespace furrow
