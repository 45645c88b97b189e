#include <gmock/gmock.h>

#include <cmath>

#include "engine/learn/simd/column_layers.h"
#include "engine/learn/simd/tanh_fit.h"
#include "engine/stats/random.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

constexpr size_t kColumnInputs = 3;
constexpr size_t kColumnUnits = 8;
constexpr size_t kColumnOutputs = 7;

using InputColumns = std::array<BlockColumn, kColumnInputs>;

ColumnLayers RandomColumnLayers(Random& random) {
  ColumnLayers layers{.center = {1, -2, 300},
                      .inverse_scale = {1, 0.5, 2},
                      .reach = 6,
                      .hidden = ColumnLayer(kColumnInputs, kColumnUnits),
                      .last = ColumnLayer(kColumnInputs + kColumnUnits, kColumnOutputs)};
  for (ColumnLayer* layer : {&layers.hidden, &layers.last}) {
    for (float& weight : layer->weights) weight = static_cast<float>(random.Uniform(-2, 2));
    for (float& bias : layer->biases) bias = static_cast<float>(random.Uniform(-1, 1));
  }
  return layers;
}

double PlainOutput(ColumnLayers& layers, const InputColumns& inputs, size_t row, size_t output) {
  std::vector<double> values(kColumnInputs);
  for (size_t i = 0; i < kColumnInputs; ++i)
    values[i] = (inputs[i][row] - layers.center[i]) * layers.inverse_scale[i];
  const auto sum = [&](ColumnLayer& layer, size_t unit) {
    double total = layer.biases[unit];
    for (size_t i = 0; i < layer.inputs; ++i) total += layer.Weight(unit, i) * values[i];
    return total;
  };
  for (size_t unit = 0; unit < kColumnUnits; ++unit)
    values.push_back(std::tanh(sum(layers.hidden, unit)) / FineTanh::kFactor);
  return sum(layers.last, output);
}

void ExpectColumnSums(ColumnLayers& layers, const InputColumns& usual, size_t rows) {
  InputColumns inputs = usual;
  BlockRows far;
  far.set(rows / 2).set(rows - 1);
  inputs[0][rows / 2] = 7.5;
  inputs[2][rows - 1] = std::nan("");
  std::array<BlockColumn, kColumnOutputs> sums{};
  std::vector<BlockColumn*> outputs;
  for (BlockColumn& column : sums) outputs.emplace_back(&column)->fill(10);

  ASSERT_EQ(AddColumnLayers(layers, rows, inputs.data(), outputs), far);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < kColumnOutputs; ++i)
      ASSERT_NEAR(sums[i][row], 10 + (far[row] ? 0 : PlainOutput(layers, inputs, row, i)), 1e-5);
  }
}

TEST(ColumnKernelsTest, AddToEachRowWithinReachAndNameTheOthers) {
  Random random(1);
  ColumnLayers layers = RandomColumnLayers(random);
  InputColumns inputs{};
  for (size_t i = 0; i < kColumnInputs; ++i) {
    for (double& cell : inputs[i]) cell = layers.center[i] + random.Uniform(-2.5, 2.5);
  }
  OnEachInstructionSet([&] {
    for (size_t rows = 1; rows <= kBlockColumnRows; ++rows) ExpectColumnSums(layers, inputs, rows);
  });
}

}  // namespace
}  // namespace furrow
