#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(InspectTest, ShowsEachColumnsQuantityUnitAndFirstValuesOrWhyItWasLeft) {
  const ScratchFolder folder;
  const Outcome run = RunFurrow(
      {"inspect", "--format", "csv", "soil-properties",
       folder.Write("lab.csv",
                    "Sample ID,Clay %,Organic carbon (%),Crop\nA,20,1.5,corn\nB,30,2,soy\n")});

  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.Column("quantity"), ElementsAre("id", "clay_pct", "soc_g_per_kg", ""));
  EXPECT_THAT(run.Column("unit"), ElementsAre("", "pct", "pct", ""));
  EXPECT_THAT(run.Column("first_values"), ElementsAre("A | B", "20 | 30", "1.5 | 2", "corn | soy"));
  EXPECT_THAT(run.Column("remark").back(), HasSubstr("left out: the model does not use it"));
}

TEST(InspectTest, APercentageThatMayBeAFractionIsInDoubtEvenIfMostValuesAreZero) {
  const ScratchFolder folder;
  const std::string file = folder.Write("runs.csv", "draft_kn,slip\n1,0\n2,0\n3,0\n20,0.12\n");

  EXPECT_THAT(RunFurrow({"train", "traction", file, "--output", folder.path() / "m.furrow"}).err,
              HasSubstr("slip=slip_pct:fraction"));
}

TEST(InspectTest, ShowsTheColumnsOfAFileThatCannotBeReadYet) {
  const Outcome run = RunFurrow({"inspect", "--format", "csv", "soil-temperature",
                                 SourcePath("tests/cli/files/plain-names.csv")});

  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.Column("remark"), Contains("its unit may be mm or in"));
  EXPECT_THAT(run.err, HasSubstr("--map 'prcp=precipitation_mm:in'"));
}

TEST(InspectTest, ShowsALogsColumns) {
  EXPECT_THAT(RunFurrow({"inspect", "--format", "csv", "logs", Example("fleet-log.csv")})
                  .Column("quantity"),
              Contains("fuel_l_per_h"));
}

}  // namespace
}  // namespace furrow
