#include "engine/data/date.h"
#include "engine/data/text.h"
#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

// An input takes several calls, whose answers are joined.
class PredictPartsTest : public testing::Test {
 protected:
  Outcome Predict(const std::string& task, const std::string& file,
                  std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"predict", task, folder_.Write("in.csv", file)});
    return RunFurrow(flags);
  }

  static std::string Site(const std::string& id, int days, int bad_day = -1) {
    std::string lines;
    for (int day = 0; day < days; ++day) {
      const std::string date = FormatDate(*ParseDate("1950-01-01") + std::chrono::days(day));
      lines += Format("%s,42,%s,%d\n", id, date, day == bad_day ? 99 : day % 11);
    }
    return lines;
  }

  const std::string weather_header_ = "id,latitude,date,air_temp_mean_c\n";
  ScratchFolder folder_;
};

TEST_F(PredictPartsTest, JsonNumbersErrorsThroughTheWholeFile) {
  std::string file = "rated_power_kw,total_time_s\n";
  for (int row = 0; row < 5800; ++row)
    file += row == 700 ? "0,3600\n" : row == 5700 ? "100,long\n" : "100,3600\n";

  EXPECT_THAT(
      Predict("fuel", file, {"--allow-partial", "--format", "json"}).out,
      AllOf(HasSubstr("rows[700].rated_power_kw is 0"), HasSubstr("rows[5700].total_time_s is")));
}

TEST_F(PredictPartsTest, AJsonRequestMayHaveMoreKeysOfExtraThanOneCall) {
  std::string rows;
  for (int row = 0; row < 1200; ++row) {
    rows +=
        Format(R"(%s{"rated_power_kw": %d, "total_time_s": 60, "extra": {"k%d": {"number": 1}}})",
               row == 0 ? "" : ",", row == 1100 ? 0 : 100, row);
  }
  const Outcome run = Predict("fuel", R"({"allow_partial": true, "rows": [)" + rows + "]}");

  EXPECT_EQ(run.Column("warnings").at(1199), "unused_input:extra");
  EXPECT_THAT(run.err, HasSubstr("rows[1100].rated_power_kw is 0"));
}

TEST_F(PredictPartsTest, ALongSiteKeepsItsPlaceAmongOthersAndNamesItsBadDay) {
  const auto file = [&](int bad_day) {
    return weather_header_ + Site("a", 30) + Site("long", 19000, bad_day) + Site("b", 30);
  };
  const Outcome run = Predict("soil-temperature", file(-1));
  const std::vector<std::string> shallow = run.Column("soil_temp_5cm_c");

  ASSERT_EQ(shallow.size(), 19060);
  EXPECT_EQ(run.Column("id")[19029], "long");
  EXPECT_EQ(shallow[19059], shallow[29]);
  EXPECT_THAT(Predict("soil-temperature", file(15000)).err,
              HasSubstr("line 15032: air_temp_mean_c"));
}

TEST_F(PredictPartsTest, DepthsMayBeListedAsPeopleWriteThem) {
  const Outcome run =
      Predict("soil-temperature", weather_header_ + Site("a", 3), {"--set", "depths_cm=05,20;50"});

  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.Column("soil_temp_5cm_c"), Each(Not("")));
  EXPECT_THAT(run.Column("soil_temp_10cm_c"), Each(""));
  EXPECT_THAT(run.Column("soil_temp_50cm_c"), Each(Not("")));
}

TEST_F(PredictPartsTest, ATablesRowWithoutAnIdHasItsNumberInTheWholeFile) {
  const std::string model = folder_.path() / "line.furrow";
  std::string known = "x,y\n";
  for (int row = 0; row < 40; ++row) known += Format("%d,%d\n", row, 2 * row + row % 3);
  ASSERT_EQ(RunFurrow({"train", "table", folder_.Write("known.csv", known), "--target", "y",
                       "--learner", "linear", "--output", model})
                .exit_code,
            0);
  std::string file = "id,x\n";
  for (int row = 0; row < 5100; ++row) file += row == 5050 ? ",3\n" : Format("r%d,3\n", row);

  EXPECT_EQ(Predict("table", file, {"--model", model}).Column("id").at(5050), "5051");
}

TEST_F(PredictPartsTest, NamesWhatTheServiceCannotBeSent) {
  EXPECT_THAT(RunFurrow({"predict", "fuel", "--set", "machine_id=\xFF"}).err,
              HasSubstr(R"(--set machine_id=\xff is not UTF-8)"));
  EXPECT_THAT(Predict("soil-temperature", R"({"rows": [{"days": [{"member": 1}]}]})").err,
              HasSubstr("member is only for PredictOutlook"));
}

}  // namespace
}  // namespace furrow
