#include <sstream>

#include "engine/data/text.h"
#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

// The soil-bin runs of the plow force paper, each a fold of its own.
class PlowTest : public testing::Test {
 protected:
  // The report's RMSE on held-out rows, and on training rows.
  std::vector<double> Errors(const std::string& spec, double (*scaled)(double)) const {
    std::istringstream runs(Contents(Example("plow-soil-bin.csv")));
    std::string csv;
    std::getline(runs, csv);
    csv += ",fold\n";
    for (int run = 0; run < 18; ++run) {
      for (const char end : {',', ',', ',', '\n'}) {
        std::string cell;
        std::getline(runs, cell, end);
        csv += ExactNumber(scaled(std::stod(cell))) + ",";
      }
      csv += Format("%d\n", run);
    }
    const Outcome run =
        RunFurrow({"train", "table", folder_.Write("runs.csv", csv), "--target", "force", "--spec",
                   spec, "--report", "--format", "csv", "--output", folder_.path() / "m.furrow"});
    const std::vector<std::string> errors = run.Column("rmse");
    return {std::stod(errors.at(0)), std::stod(errors.at(1))};
  }

  ScratchFolder folder_;
};

TEST_F(PlowTest, TheBuiltinsRecipeMissesARunLeftOutByLittle) {
  EXPECT_LE(Errors(SourcePath("engine/builtin/recipes/plow-force.json"),
                   [](double value) { return value; })[0],
            35);
}

// The paper brings all its columns to 0.1 to 0.9 by one minimum and maximum.
TEST_F(PlowTest, ThePapersRecipeFitsItsRunsAsWellAsThePaperSays) {
  const std::string spec =
      folder_.Write("spec.json", R"({"learner": "network", "options": {"layers": "10",
      "activation": "logsig", "trainer": "trainlm", "start": "uniform", "scale": "none",
      "validation": "0", "min_grad": "1e-6"}})");

  const double rmse =
      Errors(spec, [](double value) { return 0.1 + 0.8 * (value - 3.5) / (316.7 - 3.5); })[1];

  EXPECT_LE(rmse * rmse, 0.00198);
}

TEST_F(PlowTest, TheBuiltinPullsHarderDeeperAndAtAFlatterAngle) {
  const std::string rows = folder_.Write(
      "rows.csv", "speed_cm_s,angle_deg,depth_cm\n10.2,65,3.5\n10.2,65,7\n10.2,60,7\n");

  const std::vector<std::string> forces =
      RunFurrow({"predict", "table", rows, "--model", "plow-force"}).Column("force");

  // As measured.
  ASSERT_EQ(forces.size(), 3);
  EXPECT_NEAR(std::stod(forces[0]), 70.7, 25);
  EXPECT_NEAR(std::stod(forces[1]), 187.0, 25);
  EXPECT_NEAR(std::stod(forces[2]), 314.1, 25);
}

}  // namespace
}  // namespace furrow
