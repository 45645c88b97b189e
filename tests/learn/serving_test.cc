#include <algorithm>
#include <cmath>

#include "engine/learn/network/fused_ensemble.h"
#include "fits.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// Simulated: a northing in meters, a column with gaps, and targets far from zero.
TrainingSet SurveyedRows(size_t features, size_t rows, uint64_t seed, size_t outputs = 2) {
  Random random(seed);
  TrainingSet set{{}, {"y", "z"}};
  set.outputs.resize(outputs);
  for (size_t i = 0; i < features; ++i) set.features.push_back("x" + std::to_string(i));
  for (size_t row = 0; row < rows; ++row) {
    std::vector<double> x(features);
    for (double& value : x) value = random.Uniform(-1, 1);
    const std::array y = {1e6 + std::sin(3 * x[0]) + x[1], x[0] * x.back()};
    x[0] = 5.4e6 + 10 * x[0];
    if (random.Chance(0.15)) x[1] = kAbsent;
    set.Add(x, std::span(y).first(outputs));
  }
  return set;
}

Stage TunedStage(const artifact::Stage& stored, std::span<const double> ranges = {}) {
  Stage stage = Must(Stage::Load(stored));
  stage.Compile(stored, ranges);
  return stage;
}

std::vector<double> InBatches(const Stage& stage, std::span<const double> x, size_t batch) {
  const size_t width = stage.features().size();
  const size_t outputs = stage.outputs().size();
  const size_t rows = x.size() / width;
  std::vector<double> y(rows * outputs);
  for (size_t row = 0; row < rows; row += batch) {
    const size_t count = std::min(batch, rows - row);
    stage.PredictRows(count, x.subspan(row * width, count * width),
                      std::span(y).subspan(row * outputs, count * outputs));
  }
  return y;
}

// `tolerance` is absolute, and the targets' ranges are 2 or more.
void ExpectServesAlike(const LearnerChoice& choice, size_t features, double tolerance,
                       size_t outputs = 2) {
  SCOPED_TRACE(choice.ToString());
  const artifact::Stage stored = Must(Fit(choice, SurveyedRows(features, 150, 1, outputs)));
  const std::vector<double> x = SurveyedRows(features, 203, 2).x;
  const std::vector<double> exact = InBatches(Must(Stage::Load(stored)), x, 1);
  OnEachInstructionSet([&] {
    const Stage stage = TunedStage(stored);
    const std::vector<double> alone = InBatches(stage, x, 1);

    EXPECT_TRUE(stage.tuned());
    EXPECT_THAT(alone, Pointwise(DoubleNear(tolerance), exact));
    for (const size_t batch : {3, 7, 37, 203}) EXPECT_EQ(InBatches(stage, x, batch), alone);
  });
}

TEST(ServingTest, NetworksStayNearDoubleAndIgnoreTheirBatch) {
  for (const std::string activation : {"tansig", "logsig", "relu", "purelin"}) {
    for (const auto& [features, layers] : {std::pair{2, "5"}, {7, "72"}, {9, "33,12"}}) {
      ExpectServesAlike(
          {"network",
           {{"layers", layers}, {"activation", activation}, {"steps", "100"}, {"members", "2"}}},
          features, 2 * kServingTolerance);
    }
  }
}

// Of a stage with one network and one output.
std::vector<double> InFloat(const artifact::Stage& stored, std::span<const double> x, bool rough) {
  std::vector<double> y(x.size() / stored.features_size());
  FusedEnsemble(stored, rough)->AddToRows(y.size(), x, y);
  return y;
}

TEST(ServingTest, NetworksOfOneOutputDoSoWithTheQuickerTanh) {
  const std::vector<double> x = SurveyedRows(7, 203, 2).x;
  for (const std::string layers : {"5", "72"}) {
    const LearnerChoice choice = {"network", {{"layers", layers}, {"steps", "100"}}};
    ExpectServesAlike(choice, 7, 2 * kServingTolerance, /*outputs=*/1);
    const artifact::Stage stored = Must(Fit(choice, SurveyedRows(7, 150, 1, /*outputs=*/1)));
    OnEachInstructionSet([&] {
      const std::vector<double> served = InBatches(TunedStage(stored), x, 203);

      EXPECT_EQ(served, InFloat(stored, x, /*rough=*/true));
      EXPECT_NE(served, InFloat(stored, x, /*rough=*/false));
    });
  }
}

// The second target is so far from zero that a float could not tell its values apart.
artifact::Stage FittedSequence(LearnerChoice choice, std::span<const double> x, size_t width) {
  TrainingSet set{std::vector<std::string>(width, "x"), {"y", "z"}, {x.begin(), x.end()}};
  for (size_t i = 0; i < x.size(); i += width) {
    set.y.insert(set.y.end(), {x[i] - x[i + 1], 1e6 + x[i + 2]});
  }
  choice.options["epochs"] = "3";
  return Must(Fit(choice, set));
}

TEST(ServingTest, SequenceNetworksStayNearDoubleAndIgnoreTheirBatch) {
  const LearnerChoice choices[] = {
      {"rtcnet"},
      {"rtcnet", {{"prune", "0.5"}, {"prune_epochs", "2"}, {"key_size", "5"}}},
      {"rtcnet", {{"without", "convolution"}}},
      {"rtcnet", {{"form", "deep"}, {"filters", "13"}, {"key_size", "13"}, {"units", "9"}}},
      {"cnn-lstm", {{"units", "21"}}},
      {"transformer-cnn", {{"filters", "18"}, {"key_size", "6"}}}};
  constexpr size_t kWidth = 5;
  constexpr double kRange = 2;  // of the second target; the first has more
  const auto drawn = [](size_t rows, uint64_t seed) {
    Random random(seed);
    std::vector<double> x(rows * kWidth);
    for (double& value : x) value = random.Uniform(-1, 1);
    return x;
  };
  std::vector<double> x = drawn(29, 2);
  x[kWidth] = 1e40;
  for (const LearnerChoice& choice : choices) {
    SCOPED_TRACE(choice.ToString());
    OnEachInstructionSet([&] {
      const artifact::Stage stored = FittedSequence(choice, drawn(32, 1), kWidth);
      const Stage plain = Must(Stage::Load(stored));
      const Stage tuned = TunedStage(stored);
      const std::vector<double> exact = InBatches(plain, x, 29);
      const std::vector<double> served = InBatches(tuned, x, 29);

      ASSERT_TRUE(tuned.tuned());
      EXPECT_NE(served, exact);
      EXPECT_THAT(served, Pointwise(DoubleNear(kServingTolerance * kRange), exact));
      EXPECT_EQ(InBatches(plain, x, 1), exact);
      EXPECT_EQ(InBatches(tuned, x, 1), served);
    });
  }
}

TEST(ServingTest, AWideLinearPredictorStaysNearDouble) {
  ExpectServesAlike({"linear"}, 20, 2 * kServingTolerance);
}

TEST(ServingTest, KernelsStayInDouble) {
  for (const std::string kernel :
       {"squared-exponential", "exponential", "matern32", "matern52", "rational-quadratic"}) {
    ExpectServesAlike({"gp", {{"kernel", kernel}, {"basis", "linear"}, {"search_rows", "40"}}}, 3,
                      1e-8);
  }
  ExpectServesAlike({"svr", {{"kernel", "cubic"}}}, 3, 1e-8);
}

TEST(ServingTest, TreesGiveTheVerySameBits) {
  for (const std::string depth : {"1", "4", "6", "8"}) {
    ExpectServesAlike({"boosting", {{"depth", depth}, {"trees", "21"}, {"min_leaf_rows", "1"}}}, 5,
                      0);
  }
}

// One stump for each of more thresholds than a byte can tell apart, each adding 1 on its right.
TEST(ServingTest, TreesSplitAtEachThresholdAndSendMissingValuesTheirWay) {
  constexpr int kStumps = 600;
  artifact::Stage stored;
  stored.add_features("x");
  stored.add_outputs("y");
  artifact::Trees& trees = *stored.add_predictors()->mutable_trees();
  trees.add_bases(0);
  std::vector<double> x = {kAbsent, -1e30, 1e30};
  std::vector<double> expected = {kStumps / 3.0, 0, kStumps};
  for (int i = 0; i < kStumps; ++i) {
    trees.add_roots(trees.values_size());
    trees.add_outputs(0);
    for (const auto& [offset, value] : {std::pair{1, i}, {0, 0}, {0, 1}}) {
      trees.add_child_offsets(offset);
      trees.add_features(0);
      trees.add_values(value);
      trees.add_missing_goes_left(i % 3 != 0);
    }
    x.insert(x.end(), {i - 0.001, i + 0.0});
    expected.insert(expected.end(), {i + 0.0, i + 1.0});
  }

  OnEachInstructionSet([&] {
    ASSERT_TRUE(TunedStage(stored).tuned());
    EXPECT_EQ(InBatches(TunedStage(stored), x, 100), expected);
    EXPECT_EQ(InBatches(TunedStage(stored), x, 1), expected);
  });
}

// y = size × (tanh(x) - tanh((1 - 1 / size) x)), whose two terms cancel more as `size` grows.
artifact::Stage CancelingNetwork(double size) {
  artifact::Stage stored;
  stored.add_features("x");
  stored.add_outputs("y");
  artifact::Predictor& predictor = *stored.add_predictors();
  predictor.mutable_scaler()->add_center(0);
  predictor.mutable_scaler()->add_scale(1);
  artifact::Layer& hidden = *predictor.mutable_network()->add_layers();
  hidden.set_activation(artifact::Layer::ACTIVATION_TANH);
  artifact::Layer& last = *predictor.mutable_network()->add_layers();
  for (const double weight : {1.0, 1 - 1 / size}) {
    hidden.add_weights(weight);
    hidden.add_biases(0);
    last.add_weights(weight == 1 ? size : -size);
  }
  last.add_biases(0);
  return stored;
}

TEST(ServingTest, AModelThatFloatWouldSpoilServesInDouble) {
  const std::vector<double> x = {-2, -0.3, 0.1, 0.7, 1.9};
  const artifact::Stage spoiled = CancelingNetwork(1e4);
  OnEachInstructionSet([&] {
    EXPECT_TRUE(TunedStage(CancelingNetwork(1.5)).tuned());
    EXPECT_FALSE(TunedStage(CancelingNetwork(1.5), std::array{1e-4}).tuned());
    EXPECT_FALSE(TunedStage(spoiled).tuned());
    EXPECT_EQ(InBatches(TunedStage(spoiled), x, 5), InBatches(Must(Stage::Load(spoiled)), x, 1));
  });
}

TEST(ServingTest, ANetworkThatTheQuickerTanhWouldSpoilStillServesInFloat) {
  const std::vector<double> x = {-2, -0.3, 0.1, 0.7, 1.9};
  const artifact::Stage stored = CancelingNetwork(1.5);
  OnEachInstructionSet([&] {
    // A smaller range allows less error.
    std::array range = {1.0};
    while (range[0] > 1e-4 &&
           InBatches(TunedStage(stored, range), x, 5) == InFloat(stored, x, /*rough=*/true))
      range[0] *= 0.8;

    EXPECT_EQ(InBatches(TunedStage(stored, range), x, 5), InFloat(stored, x, /*rough=*/false));
  });
}

TEST(ServingTest, ARowBeyondTheCheckIsAnsweredInDoubleAndSparesItsNeighbors) {
  const artifact::Stage stored = CancelingNetwork(1.5);
  const Stage exact = Must(Stage::Load(stored));
  OnEachInstructionSet([&] {
    const Stage stage = TunedStage(stored);
    const double near = stage.Predict(std::array{5.9});

    EXPECT_NE(near, exact.Predict(std::array{5.9}));
    EXPECT_THAT(InBatches(stage, std::array{5.9, 6.1, 5.9, -1e300, 5.9}, 5),
                testing::ElementsAre(near, exact.Predict(std::array{6.1}), near,
                                     exact.Predict(std::array{-1e300}), near));
  });
}

}  // namespace
}  // namespace furrow
