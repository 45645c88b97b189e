#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/learn/simd/float_layers.h"
#include "engine/learn/simd/kernel_sum.h"
#include "engine/learn/simd/tanh_fit.h"
#include "engine/learn/simd/tree_leaves.h"
#include "engine/stats/random.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

// Each kernel against a plain loop, on random numbers. serving_test.cc has them in fitted models.
class ServingKernelTest : public InstructionSetTest {
 protected:
  std::vector<double> Drawn(size_t count) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = random_.Uniform(-1, 1);
    return numbers;
  }

  hwy::AlignedFreeUniquePtr<float[]> PaddedRows(size_t rows, size_t width) {
    auto values = hwy::AllocateAligned<float>(rows * PaddedFloats(width));
    std::fill_n(values.get(), rows * PaddedFloats(width), 0);
    for (size_t row = 0; row < rows; ++row) {
      std::ranges::copy(Drawn(width), &values[row * PaddedFloats(width)]);
    }
    return values;
  }

  // One hidden layer, after the inputs and a flag for the first.
  FloatLayers DrawnNetwork(size_t inputs, size_t units, Activation activation, bool rough) {
    const size_t outputs = rough ? 1 : 2;
    FloatLayers network{.center = Drawn(inputs),
                        .inverse_scale = Drawn(inputs),
                        .flagged = {0},
                        .last_weights = PaddedRows(outputs, units),
                        .last_biases = Drawn(outputs),
                        .rough = rough,
                        .last_stride = PaddedFloats(units),
                        .widest = PaddedFloats(std::max(inputs + 1, units))};
    const float reach = rough ? RoughTanh::kReach : FineTanh::kReach;
    network.hidden.push_back({inputs + 1, units, activation,
                              activation == Activation::kTanh ? reach : HUGE_VALF,
                              PaddedRows(inputs + 2, units)});
    return network;
  }

  static double Activated(Activation activation, bool rough, double x) {
    if (activation == Activation::kLogistic) return 1 / (1 + std::exp(-x));
    if (activation == Activation::kRelu) return std::max(x, 0.0);
    if (activation == Activation::kIdentity) return x;
    return std::tanh(x) / (rough ? RoughTanh::kFactor : FineTanh::kFactor);
  }

  static double PlainOutput(const FloatLayers& network, const double* row, size_t output) {
    const FloatLayer& layer = network.hidden[0];
    std::vector<double> z = {1};
    for (size_t i = 0; i < network.center.size(); ++i) {
      z.push_back(std::isnan(row[i]) ? 0 : (row[i] - network.center[i]) * network.inverse_scale[i]);
    }
    z.push_back(std::isnan(row[0]) ? 1 : 0);
    double result = network.last_biases[output];
    for (size_t unit = 0; unit < layer.units; ++unit) {
      double sum = 0;
      for (size_t i = 0; i < z.size(); ++i)
        sum += z[i] * layer.values[i * network.last_stride + unit];
      result += network.last_weights[output * network.last_stride + unit] *
                Activated(layer.activation, network.rough, sum);
    }
    return result;
  }

  static std::vector<double> Served(const FloatLayers& network, std::span<const double> x) {
    const size_t rows = x.size() / network.center.size();
    const auto scratch = hwy::AllocateAligned<float>(2 * kFloatBlockRows * network.widest);
    std::vector<double> sums(rows * network.last_biases.size());
    AddFloatBlock(network, rows, x.data(), scratch.get(), sums.data());
    return sums;
  }

  void ExpectServes(const FloatLayers& network) {
    const size_t width = network.center.size();
    const size_t outputs = network.last_biases.size();
    std::vector<double> x = Drawn(7 * width);
    x[width] = std::nan("");
    const std::vector<double> together = Served(network, x);
    // A unit's rounding is in proportion to its values, and those of tanh are scaled down.
    const double tolerance = network.hidden[0].activation == Activation::kTanh ? 1e-6 : 2e-5;
    for (size_t i = 0; i < together.size(); ++i) {
      const auto row = std::span(x).subspan(i / outputs * width, width);
      EXPECT_NEAR(together[i], PlainOutput(network, row.data(), i % outputs), tolerance);
      EXPECT_EQ(together[i], Served(network, row)[i % outputs]);
    }
  }

  int8_t DrawnRank() { return static_cast<int8_t>(std::floor(random_.Uniform(-128, 128))); }

  void AddDrawnTree(uint32_t depth, uint32_t output, size_t columns, FullTrees& full) {
    full.trees.push_back({static_cast<uint32_t>(full.leaves.size()), depth, output});
    for (const double leaf : Drawn(size_t{1} << depth)) {
      const auto column = static_cast<uint32_t>(random_.Uniform(0, columns));
      full.splits.push_back({static_cast<uint32_t>(column * kRankedRows),
                             static_cast<uint8_t>(DrawnRank()) * 0x01010101U});
      full.leaves.push_back(leaf);
    }
  }

  static double WalkedLeaf(const FullTrees& full, const FullTree& tree, const int8_t* ranks) {
    const size_t leaves = size_t{1} << tree.depth;
    size_t n = 1;
    while (n < leaves) {
      const RankSplit& split = full.splits[tree.start + n];
      n = 2 * n + (ranks[split.column_start] > static_cast<int8_t>(split.threshold) ? 1 : 0);
    }
    return full.leaves[tree.start + n - leaves];
  }

  Random random_{1};
};

INSTANTIATE_TEST_SUITE_P(EverySet, ServingKernelTest, testing::ValuesIn(InstructionSets()),
                         InstructionSetTest::Name);

TEST_P(ServingKernelTest, ANetworkInFloatAgreesWithDoubleAndIgnoresItsBatch) {
  for (const auto& [inputs, units] : {std::pair{1, 1}, {3, 7}, {14, 72}, {17, 33}}) {
    SCOPED_TRACE(units);
    for (const Activation activation :
         {Activation::kIdentity, Activation::kTanh, Activation::kLogistic, Activation::kRelu}) {
      ExpectServes(DrawnNetwork(inputs, units, activation, /*rough=*/false));
    }
    ExpectServes(DrawnNetwork(inputs, units, Activation::kTanh, /*rough=*/true));
  }
}

TEST_P(ServingKernelTest, ANetworkInFloatGivesNanForOnlyTheRowsBeyondItsReach) {
  using testing::IsNan;
  const FloatLayers network = DrawnNetwork(1, 5, Activation::kTanh, /*rough=*/true);

  EXPECT_THAT(Served(network, std::vector{1e9, 0.5, -1e300, HUGE_VAL}),
              testing::ElementsAre(IsNan(), testing::Not(IsNan()), IsNan(), IsNan()));
}

TEST_P(ServingKernelTest, ASumOfKernelsAgreesWithSingleOnesAndIgnoresItsBatch) {
  constexpr size_t kWidth = 3;
  const std::vector<double> weights = Drawn(70);
  const Points points{kWidth, Drawn(weights.size() * kWidth)};
  const Points rows{kWidth, Drawn(KernelSum::kMostRows * kWidth)};
  const std::optional<Kernel> kernels[] = {std::nullopt,         Kernel::kSquaredExponential,
                                           Kernel::kExponential, Kernel::kMatern32,
                                           Kernel::kMatern52,    Kernel::kRationalQuadratic};
  for (const std::optional<Kernel>& kernel : kernels) {
    const KernelSum sum(kernel, 3, points, weights);
    std::vector<double> together(rows.size(), 1);
    sum.AddAt(rows.x.data(), together);
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::span<const double> z = rows[row];
      double expected = 1;
      for (size_t i = 0; i < weights.size(); ++i) {
        const double product = std::inner_product(z.begin(), z.end(), points[i].begin(), 1.0);
        expected += weights[i] * (kernel ? KernelAt(*kernel, 3, SquaredDistance(z, points[i])).value
                                         : std::pow(product, 3));
      }
      double alone = 1;
      sum.AddAt(z.data(), {&alone, 1});
      EXPECT_NEAR(together[row], expected, 1e-11);
      EXPECT_EQ(together[row], alone);
    }
  }
}

TEST_P(ServingKernelTest, TreesAddTheLeavesThatAWalkReachesInOrder) {
  constexpr size_t kColumns = 5;
  FullTrees full;
  // A long run of one output's trees, and then the two outputs' in turn.
  for (uint32_t i = 0; i < 42; ++i) {
    AddDrawnTree(FullTree::kLeastDepth + i % 6, i < 35 ? 0 : i % 2, kColumns, full);
  }
  std::vector<int8_t> ranks(kColumns * kRankedRows);
  for (int8_t& rank : ranks) rank = DrawnRank();
  for (const size_t rows : {size_t{1}, size_t{37}, kRankedRows}) {
    std::vector<double> totals = Drawn(2 * kRankedRows);
    std::vector<double> expected = totals;

    AddLeaves(full, rows, ranks.data(), totals.data());

    for (size_t row = 0; row < rows; ++row) {
      for (const FullTree& tree : full.trees) {
        expected[tree.output * kRankedRows + row] += WalkedLeaf(full, tree, &ranks[row]);
      }
      EXPECT_EQ(totals[row], expected[row]);
      EXPECT_EQ(totals[kRankedRows + row], expected[kRankedRows + row]);
    }
  }
}

}  // namespace
}  // namespace furrow
