#include "engine/learn/learner.h"

#include "engine/data/estimate.h"
#include "engine/learn/stage.h"
#include "engine/stats/random.h"
#include "furrow/artifact/artifact.pb.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

using testing::_;

// Two targets of two features. The second target is far from zero and measured on half the rows.
TrainingSet Planes() {
  Random random(3);
  TrainingSet set{{"a", "b"}, {"y", "z"}};
  for (int row = 0; row < 600; ++row) {
    const double a = random.Uniform(-1, 1);
    const double b = random.Uniform(-1, 1);
    set.Add(std::array{a, 1000 + b}, std::array{2 * a - b, row % 2 == 0 ? 1e6 + a : kAbsent});
  }
  return set;
}

absl::StatusOr<artifact::Stage> Fit(const LearnerChoice& choice, const TrainingSet& set,
                                    const FitControl& control = {}) {
  artifact::Stage stage;
  absl::Status status = Must(MakeLearner(choice))->Fit(set, control, &stage);
  if (!status.ok()) return status;
  return stage;
}

double Predict(const LearnerChoice& choice, const TrainingSet& set,
               const std::vector<double>& features) {
  return Must(Stage::Load(Must(Fit(choice, set)))).Predict(features);
}

class EveryLearnerTest : public testing::TestWithParam<const char*> {
 protected:
  static LearnerChoice Choice() { return {GetParam()}; }
};

INSTANTIATE_TEST_SUITE_P(Learners, EveryLearnerTest,
                         testing::Values("linear", "network", "xgboost"),
                         [](const auto& learner) { return learner.param; });

TEST_P(EveryLearnerTest, FitsAKnownFunctionAndSkipsUnmeasuredTargets) {
  std::array<double, 2> outputs{};

  Must(Stage::Load(Must(Fit(Choice(), Planes())))).Predict(std::array{0.5, 999.75}, outputs);

  EXPECT_NEAR(outputs[0], 1.25, 0.1);
  EXPECT_NEAR(outputs[1], 1e6 + 0.5, 0.1);
}

TEST_P(EveryLearnerTest, GivesTheSameStageForTheSameSeed) {
  EXPECT_EQ(Must(Fit(Choice(), Planes())).SerializeAsString(),
            Must(Fit(Choice(), Planes())).SerializeAsString());
}

TEST_P(EveryLearnerTest, LearnsWhatAMissingFeatureMeans) {
  TrainingSet set{{"a"}, {"y"}};
  for (int row = 0; row < 300; ++row) {
    const double a = row % 3 == 0 ? kAbsent : row / 300.0;
    set.Add(std::array{a}, std::isnan(a) ? 5 : a);
  }

  EXPECT_NEAR(Predict(Choice(), set, {kAbsent}), 5, 0.1);
}

TEST_P(EveryLearnerTest, ReportsItsLossAsAShareOfTheVariance) {
  Random random(4);
  TrainingSet set{{"a"}, {"y"}};
  // The feature explains half of the variance.
  for (int row = 0; row < 4000; ++row)
    set.Add(std::array{row % 2 * 1.0}, 100 + row % 2 + (random.Chance(0.5) ? 1 : 0));
  double last = kAbsent;
  const auto listen = [&](double /*fraction*/, double loss) {
    last = loss;
    return true;
  };

  ASSERT_THAT(Fit(Choice(), set, {.progress = listen}), IsOk());
  EXPECT_NEAR(last, 0.5, 0.03);
}

TEST_P(EveryLearnerTest, StopsWhenCanceled) {
  const FitControl control{
      .progress = [](double fraction, double /*loss*/) { return fraction < 0.1; }};

  EXPECT_THAT(Fit(Choice(), Planes(), control), StatusIs(absl::StatusCode::kCancelled, _));
}

TEST_P(EveryLearnerTest, AnswersTheConstantForConstantData) {
  EXPECT_NEAR(Predict(Choice(), {{"a"}, {"y"}, {1, 1, 1}, {4, 4, 4}}, {1}), 4, 1e-6);
}

TEST_P(EveryLearnerTest, RefusesDegenerateData) {
  EXPECT_THAT(Fit(Choice(), {{"a"}, {"y"}}), IsRefused("too few rows"));
  EXPECT_THAT(Fit(Choice(), {{}, {"y"}, {}, {1}}), IsRefused("at least one input"));
  EXPECT_THAT(Fit(Choice(), {{"a"}, {"y"}, {INFINITY}, {1}}), IsRefused("infinite"));
}

TEST(MakeLearnerTest, NamesABadLearnerOptionOrValue) {
  EXPECT_THAT(MakeLearner({"oracle"}), IsRefused("linear, network, xgboost"));
  EXPECT_THAT(MakeLearner({"linear", {{"lamda", "1"}}}),
              IsRefused("no option \"lamda\"; it has lambda"));
  EXPECT_THAT(MakeLearner({"linear", {{"lambda", "nan"}}}), IsRefused("expected a number from 0"));
  EXPECT_THAT(MakeLearner({"network", {{"layers", "7,0"}}}), IsRefused("layers is \"7,0\""));
}

TEST(LinearLearnerTest, RidgeShrinksByItsFormula) {
  // Σ x y / (Σ x² + lambda) = 28 / (14 + 7)
  const LearnerChoice ridge = {"linear",
                               {{"lambda", "7"}, {"intercept", "false"}, {"standardize", "false"}}};

  EXPECT_NEAR(Predict(ridge, {{"x"}, {"y"}, {1, 2, 3}, {2, 4, 6}}, {1}), 4.0 / 3, 1e-12);
}

TEST(LinearLearnerTest, NonNegativeRefitsTheOtherWeightsRatherThanClipping) {
  // Unconstrained, y = 2 a - b. With b held at zero, a's weight is Σ a y / Σ a² = 3 / 2.
  const TrainingSet set{{"a", "b"}, {"y"}, {1, 0, 1, 1, 0, 1}, {2, 1, -1}};
  const LearnerChoice choice = {"linear",
                                {{"lambda", "0"}, {"intercept", "false"}, {"nonnegative", "true"}}};

  EXPECT_NEAR(Predict(choice, set, {1, 0}), 1.5, 1e-8);
  EXPECT_EQ(Predict(choice, set, {0, 1}), 0);
}

TEST(NetworkLearnerTest, FitsACurve) {
  TrainingSet set{{"x"}, {"y"}};
  for (int i = -100; i <= 100; ++i) set.Add(std::array{i / 30.0}, std::sin(i / 30.0));

  EXPECT_NEAR(Predict({"network", {{"layers", "7,5"}, {"members", "2"}}}, set, {-1.5}),
              std::sin(-1.5), 0.05);
}

TEST(XgboostLearnerTest, FlatTreesKeepASplitBetweenNeighboringFloats) {
  const double above = std::nextafter(0.1F, 1.0F);
  TrainingSet set{{"x"}, {"y"}};
  for (int row = 0; row < 100; ++row)
    set.Add(std::array{row < 50 ? 0.1 : above}, row < 50 ? 0 : 10);

  EXPECT_NEAR(Predict({"xgboost"}, set, {0.1}), 0, 0.01);
  EXPECT_NEAR(Predict({"xgboost"}, set, {above}), 10, 0.01);
}

TEST(StageTest, RefusesPredictorsThatDoNotHoldTogether) {
  const auto damaged = [](const char* learner,
                          const std::function<void(artifact::Predictor&)>& damage) {
    artifact::Stage stage = Must(Fit({learner}, Planes()));
    damage(*stage.mutable_predictors(0));
    return Stage::Load(stage).status().code() == absl::StatusCode::kDataLoss;
  };

  EXPECT_TRUE(
      damaged("xgboost", [](auto& p) { p.mutable_trees()->set_child_offsets(0, 1U << 31); }));
  EXPECT_TRUE(damaged("xgboost", [](auto& p) { p.mutable_trees()->set_features(0, 2); }));
  EXPECT_TRUE(damaged("xgboost", [](auto& p) { p.mutable_trees()->set_outputs(0, 2); }));
  EXPECT_TRUE(damaged("linear", [](auto& p) { p.mutable_linear()->add_weights(1); }));
  EXPECT_TRUE(damaged("linear", [](auto& p) { p.mutable_linear()->set_biases(0, NAN); }));
  EXPECT_TRUE(damaged("linear", [](auto& p) { p.mutable_scaler()->add_flagged(9); }));
  EXPECT_TRUE(damaged("linear", [](auto& p) { p.clear_kind(); }));
}

}  // namespace
}  // namespace furrow
