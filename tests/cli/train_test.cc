#include "engine/data/text.h"
#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(TrainTest, ATrainedFileServesFromAFolderAndShowsItsScores) {
  const ScratchFolder models;
  const Outcome trained = RunFurrow(
      {"train", "fuel", Example("fuel-jobs.csv"), "--output", models.path() / "mine/2.furrow"});
  ASSERT_EQ(trained.exit_code, 0) << trained.err;
  EXPECT_THAT(trained.out, HasSubstr("Held-out scores (24 rows"));

  const Outcome run = RunFurrow({"predict", "fuel", "--models", models.path(), "--model", "mine",
                                 "--set", "operation=plowing", "--set", "rated_power_kw=120",
                                 "--set", "total_time_s=3600", "--set", "working_time_s=2700"});
  // The simulation's own rates: 27 L/h working and 8 otherwise.
  EXPECT_NEAR(std::stod(run.Column("fuel_l").at(0)), 22.25, 2);
  EXPECT_THAT(RunFurrow({"models", "list", "--models", models.path()}).out,
              HasSubstr("mine,2,default,fuel,mounted,serving"));
}

TEST(TrainTest, ATableModelAnswersMoreRowsThanOneCallHolds) {
  const ScratchFolder folder;
  std::string file = "id,x,y\n";
  for (int row = 0; row < 5000; ++row) file += Format("r%d,%d,%d\n", row, row, 2 * row + row % 2);
  const std::string table = folder.Write("table.csv", file);
  const std::string model = folder.path() / "line.furrow";
  ASSERT_EQ(RunFurrow({"train", "table", table, "--target", "y", "--learner", "linear", "--option",
                       "lambda=0", "--output", model})
                .exit_code,
            0);

  const Outcome run = RunFurrow({"predict", "table", table, "--model", model});
  EXPECT_EQ(run.Column("id").back(), "r4999");
  EXPECT_NEAR(std::stod(run.Column("y").back()), 9998.5, 0.01);
  EXPECT_THAT(
      RunFurrow({"predict", "table", folder.Write("gap.csv", file + "last,,1\n"), "--model", model})
          .err,
      HasSubstr("gap.csv line 5002: x is missing"));
}

TEST(TrainTest, NeverWritesOverAFileThatIsNoModel) {
  const ScratchFolder folder;
  const std::string jobs = folder.Write("jobs.csv", Contents(Example("fuel-jobs.csv")));

  EXPECT_EQ(RunFurrow({"train", "fuel", jobs, "--output", jobs}).exit_code, 1);
  EXPECT_EQ(Contents(jobs), Contents(Example("fuel-jobs.csv")));
}

TEST(TrainTest, AFailedTrainingLeavesNoFile) {
  const ScratchFolder folder;
  const Outcome run = RunFurrow({"train", "fuel", Example("fuel-jobs.csv"), "--option", "depth=3",
                                 "--output", folder.path() / "m.furrow"});

  EXPECT_THAT(run.err, HasSubstr("no option \"depth\""));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(ModelsTest, ShowsABuiltInsScoresLimitsAndCredit) {
  EXPECT_THAT(RunFurrow({"models", "show", "soil-temperature"}).out,
              AllOf(HasSubstr("30 days of history"), HasSubstr("under grass"), HasSubstr("NOAA")));
}

TEST(ModelsTest, NamesADamagedFile) {
  const ScratchFolder folder;
  const Outcome run = RunFurrow({"models", "show", folder.Write("cut.furrow", "FURROW")});

  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("cut.furrow was refused: it is truncated"));
}

}  // namespace
}  // namespace furrow
