#include "engine/learn/auto_learner.h"

#include <array>

#include "engine/learn/stage.h"
#include "engine/learn/stage_algebra.h"
#include "engine/stats/random.h"
#include "furrow/artifact/artifact.pb.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TrainingSet Sampled(size_t rows, double (*function)(double a, double b)) {
  Random random(5);
  TrainingSet set{{"a", "b"}, {"y"}};
  for (size_t row = 0; row < rows; ++row) {
    const std::array features = {random.Uniform(-1, 1), random.Uniform(-1, 1)};
    set.Add(features, function(features[0], features[1]) + random.Uniform(-0.01, 0.01));
  }
  return set;
}

double Plane(double a, double b) { return 2 * a - b; }
double Steps(double a, double b) { return (a > 0.3 ? 1 : 0) + (b > 0 ? 2 : 0); }
double Saddle(double a, double b) { return a * b; }

artifact::Stage FitAuto(const TrainingSet& set, const Options& options = {}) {
  artifact::Stage stage;
  EXPECT_THAT(Must(MakeAutoLearner(GeneralCandidates, options))->Fit(set, {}, &stage), IsOk());
  return stage;
}

TEST(AutoLearnerTest, ChoosesTheLearnerThatSuitsTheFunction) {
  EXPECT_THAT(FitAuto(Sampled(200, Plane)).choice(), StartsWith("linear"));
  EXPECT_THAT(FitAuto(Sampled(200, Steps)).choice(), HasSubstr("xgboost"));
  EXPECT_THAT(FitAuto(Sampled(200, Saddle)).choice(), HasSubstr("network"));
  EXPECT_NEAR(Must(Stage::Load(FitAuto(Sampled(200, Saddle)))).Predict(std::array{0.5, -0.5}),
              -0.25, 0.05);
}

TEST(AutoLearnerTest, OnlyTheCandidatesThatTakeTheOptionsCompete) {
  EXPECT_THAT(FitAuto(Sampled(50, Plane), {{"depth", "2"}}).choice(),
              StartsWith("xgboost depth=2"));
  EXPECT_THAT(MakeAutoLearner(GeneralCandidates, {{"dept", "2"}}), IsRefused("no option \"dept\""));
}

TEST(AutoLearnerTest, IsNotTakenInByRepeatsOfOneGroup) {
  Random random(6);
  TrainingSet set{{"a"}, {"y"}};
  for (uint32_t group = 0; group < 30; ++group) {
    const double a = random.Uniform();
    const double y = a + random.Uniform(-0.5, 0.5);
    for (int repeat = 0; repeat < 8; ++repeat) set.Add(std::array{a}, y);
    set.groups.resize(set.size(), group);
  }

  EXPECT_THAT(FitAuto(set).choice(), HasSubstr("linear"));
  set.groups.clear();
  EXPECT_THAT(FitAuto(set).choice(), StartsWith("xgboost"));
}

TEST(StageAlgebraTest, AWeightedSumOfAnyStagesPredictsTheWeightedSum) {
  const TrainingSet set = Sampled(100, Saddle);
  const std::array features = {0.4, -0.7};
  artifact::Stage sum;
  double expected = 0;
  for (const LearnerChoice& choice : {LearnerChoice{"linear"},
                                      {"network", {{"members", "2"}, {"steps", "50"}}},
                                      {"xgboost", {{"trees", "5"}}}}) {
    artifact::Stage stage;
    ASSERT_THAT(Must(MakeLearner(choice))->Fit(set, {}, &stage), IsOk());
    AddScaled(stage, 0.3, &sum);
    expected += 0.3 * Must(Stage::Load(stage)).Predict(features);
  }

  EXPECT_NEAR(Must(Stage::Load(sum)).Predict(features), expected, 1e-7);
}

TEST(XgboostLearnerTest, FitsASetThatGoesToTheLibraryInBatches) {
  Random random(7);
  TrainingSet set{std::vector<std::string>(50, "x"), {"y"}};
  std::vector<double> features(50);
  for (int row = 0; row < 100000; ++row) {
    features[0] = row;
    features[1] = random.Chance(0.5) ? 1 : kAbsent;
    set.Add(features, (row < 90000 ? 0 : 10) + (std::isnan(features[1]) ? 3 : 0));
  }
  artifact::Stage stage;
  ASSERT_THAT(Must(MakeLearner({"xgboost", {{"trees", "3"}, {"learning_rate", "1"}}}))
                  ->Fit(set, {}, &stage),
              IsOk());
  features[1] = kAbsent;

  EXPECT_NEAR(Must(Stage::Load(stage)).Predict(features), 13, 0.05);
}

}  // namespace
}  // namespace furrow
