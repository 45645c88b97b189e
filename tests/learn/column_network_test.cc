#include "engine/learn/simd/column_network.h"

#include <cmath>

#include "fits.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

// More than one group of units.
constexpr size_t kWaveOutputs = 7;
constexpr size_t kWaveFeatures = 4;

// Simulated, with one feature far from zero.
TrainingSet WaveRows(size_t rows, uint64_t seed) {
  Random random(seed);
  TrainingSet set{{"a", "b", "c", "northing"}, {"s", "t", "u", "v", "w", "x", "y"}};
  for (size_t row = 0; row < rows; ++row) {
    std::vector<double> x(kWaveFeatures);
    for (double& value : x) value = random.Uniform(-1, 1);
    std::vector<double> y(kWaveOutputs);
    for (size_t i = 0; i < y.size(); ++i) y[i] = std::sin(2 * x[i % x.size()]) + x[0] * x[1] + x[2];
    x.back() = 5.4e6 + 10 * x.back();
    set.Add(x, y);
  }
  return set;
}

class ColumnNetworkTest : public testing::Test {
 protected:
  void Train(const LearnerChoice& second) {
    stored_ = {Must(Fit({"linear"}, WaveRows(100, 1))), Must(Fit(second, WaveRows(100, 1)))};
    stages_ = {Must(Stage::Load(stored_[0])), Must(Stage::Load(stored_[1]))};
  }

  ColumnNetwork Compiled() const {
    return CompileColumnNetwork(std::array{&stored_.front(), &stored_.back()}, {});
  }

  // Row after row, from blocks of `block` rows whose outputs start at 1.
  std::vector<double> Sums(const ColumnNetwork& form, std::span<const double> x,
                           size_t block) const {
    std::vector<double> sums;
    for (size_t first = 0; first < x.size(); first += block * kWaveFeatures) {
      const size_t rows = std::min(block, (x.size() - first) / kWaveFeatures);
      std::array<BlockColumn, kWaveFeatures> features{};
      for (BlockColumn& column : features) column.fill(kAbsent);
      for (size_t i = 0; i < rows * kWaveFeatures; ++i)
        features[i % kWaveFeatures][i / kWaveFeatures] = x[first + i];
      std::array<BlockColumn, kWaveOutputs> columns{};
      std::vector<BlockColumn*> outputs;
      for (BlockColumn& column : columns) outputs.emplace_back(&column)->fill(1);
      AddStagesToColumns(std::array{&stages_.front(), &stages_.back()}, form, rows, features,
                         outputs);
      for (size_t i = 0; i < rows * kWaveOutputs; ++i)
        sums.push_back(columns[i % kWaveOutputs][i / kWaveOutputs]);
    }
    return sums;
  }

  // The same, from the stages one by one.
  std::vector<double> InDouble(std::span<const double> x) const {
    std::vector<double> sums(x.size() / kWaveFeatures * kWaveOutputs, 1);
    for (const Stage& stage : stages_) {
      std::vector<double> own(sums.size());
      stage.PredictRows(x.size() / kWaveFeatures, x, own);
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += own[i];
    }
    return sums;
  }

  const LearnerChoice ensemble_ = {"network",
                                   {{"layers", "5"}, {"steps", "100"}, {"members", "2"}}};
  std::vector<artifact::Stage> stored_;
  std::vector<Stage> stages_;
};

TEST_F(ColumnNetworkTest, StaysNearDoubleAndIgnoresItsBlock) {
  Train(ensemble_);
  const std::vector<double> x = WaveRows(150, 2).x;
  OnEachInstructionSet([&] {
    const ColumnNetwork form = Compiled();
    const std::vector<double> alone = Sums(form, x, 1);

    EXPECT_NE(alone, InDouble(x));
    EXPECT_THAT(alone, testing::Pointwise(testing::DoubleNear(kServingTolerance), InDouble(x)));
    for (const size_t block : {7, 16, 17, 33, 64}) EXPECT_EQ(Sums(form, x, block), alone);
  });
}

TEST_F(ColumnNetworkTest, LeavesAFarOrIncompleteRowToTheStagesAndSparesItsNeighbors) {
  Train(ensemble_);
  const std::vector<double> usual = WaveRows(64, 2).x;
  OnEachInstructionSet([&] {
    const ColumnNetwork form = Compiled();
    std::vector<double> x = usual;
    std::vector<double> expected = Sums(form, x, 64);
    for (const auto& [row, value] : {std::pair{0, 100.0}, {9, -1e300}, {41, kAbsent}, {63, 100}}) {
      x[row * kWaveFeatures + 1] = value;
      std::ranges::copy(InDouble(std::span(x).subspan(row * kWaveFeatures, kWaveFeatures)),
                        &expected[row * kWaveOutputs]);
    }

    EXPECT_EQ(Sums(form, x, 64), expected);
  });
}

TEST_F(ColumnNetworkTest, HasNoFormOfOtherPredictorsWhoseStagesThenAnswer) {
  const std::vector<double> x = WaveRows(70, 2).x;
  for (const LearnerChoice& choice :
       {LearnerChoice{"network", {{"layers", "4,4"}, {"steps", "20"}}},
        {"network", {{"layers", "4"}, {"steps", "20"}, {"activation", "relu"}}},
        {"network", {{"layers", "4"}, {"steps", "20"}, {"scale", "minmax"}}}}) {
    Train(choice);

    EXPECT_EQ(Compiled(), nullptr) << choice.ToString();
    EXPECT_EQ(Sums(nullptr, x, 64), InDouble(x));
  }
}

TEST_F(ColumnNetworkTest, HasNoFormWhereFloatWouldLoseTheDigits) {
  Train(ensemble_);
  stored_[0].mutable_predictors(0)->mutable_linear()->set_biases(0, 1e6);
  stages_[0] = Must(Stage::Load(stored_[0]));

  EXPECT_EQ(Compiled(), nullptr);
}

}  // namespace
}  // namespace furrow
