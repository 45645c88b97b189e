#include <cmath>
#include <map>

#include "engine/data/text.h"
#include "engine/learn/sequence/architecture.h"
#include "engine/learn/sequence/attention.h"
#include "engine/learn/sequence/layers.h"
#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/recurrent.h"
#include "engine/learn/sequence/weights.h"
#include "tests/support/oracles.h"

namespace furrow::sequence {
namespace {

using testing::Contains;
using testing::Not;

using Numbers = std::vector<double>;

Numbers Draw(Index count, Random& random) {
  Numbers numbers(count);
  for (double& number : numbers) number = random.Uniform(-0.8, 1);
  return numbers;
}

Numbers Outputs(const Graph& graph, const Numbers& weights, const Numbers& inputs,
                Random* random = nullptr) {
  Pass<double> pass(graph, weights);
  const std::span<const double> outputs = pass.Forward(inputs, random);
  return {outputs.begin(), outputs.end()};
}

// One field of all the oracle's tensors, in the order in which RTCNet is built.
Numbers KerasTensors(const Json& oracle, const std::string& field) {
  std::map<std::string, Numbers> tensors;
  for (const Json& tensor : oracle["weights"].Items()) {
    tensors[tensor["name"].Text()] = tensor[field].Numbers();
  }
  Numbers all;
  for (const std::string layer :
       {"conv", "rnn1/simple_rnn_cell", "rnn2/simple_rnn_cell", "attention/query", "attention/key",
        "attention/value", "attention/attention_output", "dense", "out"}) {
    for (const char* part : {"/kernel", "/bias", "/recurrent_kernel"}) {
      std::ranges::copy(tensors[layer + part], std::back_inserter(all));
    }
  }
  return all;
}

TEST(RtcnetTest, MatchesKerasInOutputLossAndEveryGradient) {
  const Json oracle = Oracle("rtcnet.json");
  const Graph graph = BuildGraph(
      {.filters = 4, .units = 3, .heads = 2, .key_size = 3, .dense = 5, .drop_odd_step = true}, 7,
      3);
  const Numbers weights = KerasTensors(oracle, "value");
  const Numbers targets = oracle["y"].Numbers();
  ASSERT_EQ(std::ssize(weights), graph.weight_count());
  Numbers gradient(weights.size());
  Pass<double> pass(graph, weights);

  const std::span<const double> outputs = pass.Forward(oracle["x"].Numbers());
  pass.Backward(targets, 1.0 / targets.size(), gradient);

  EXPECT_THAT(Numbers(outputs.begin(), outputs.end()), AllAgree(oracle["output"].Numbers(), 1e-4));
  EXPECT_THAT(pass.SquaredError(targets) / targets.size(), Agrees(oracle["loss"].Number(), 1e-4));
  EXPECT_THAT(gradient, AllAgree(KerasTensors(oracle, "gradient"), 1e-4));
}

TEST(RtcnetTest, HasThePapersNumberOfWeights) {
  EXPECT_EQ(BuildGraph({}, 14, 3).weight_count(), 91523);
}

TEST(RtcnetTest, AnAblationRemovesTheWeightsOfItsBranch) {
  const auto without = [](Branch branch) {
    return 91523 - BuildGraph({.without = branch}, 14, 3).weight_count();
  };

  // Each branch also has its 64 by 64 part of the dense layer.
  EXPECT_EQ(without(Branch::kRnn), 2 * 8256 + 64 * 64);
  EXPECT_EQ(without(Branch::kAttention), 66368 + 64 * 64);
  // One channel is left of 64: for the first RNN, attention's four kernels and last bias, and the
  // dense layer.
  EXPECT_EQ(without(Branch::kConvolution), 192 + 63 * (64 + 4 * 256 + 1 + 64));
}

std::vector<Architecture> EverySmallArchitecture() {
  std::vector<Architecture> all = {{Form::kCnnLstm}, {Form::kTransformerCnn}};
  for (const Form form : {Form::kRtcnet, Form::kDeepRtcnet}) {
    for (const Branch branch :
         {Branch::kNone, Branch::kConvolution, Branch::kRnn, Branch::kAttention}) {
      all.push_back({form, branch});
    }
  }
  for (Architecture& one : all) {
    one.filters = 4;
    one.kernel = 3;
    one.units = 5;
    one.heads = 2;
    one.key_size = 3;
    one.feed_forward = 7;
    one.dense = 6;
    one.dropout = 0.2;
  }
  // With keys as large as its inputs, attention folds them into its queries.
  for (Architecture folded : {all[1], all[2]}) {
    folded.key_size = 5;
    all.push_back(folded);
  }
  return all;
}

// Positive biases keep most ReLUs alive, and off their kink.
Numbers LivelyWeights(const Graph& graph, Random& random) {
  Numbers weights = StartingWeights(graph, random);
  for (const Tensor& tensor : graph.tensors()) {
    if (tensor.kind != Tensor::kBias && tensor.kind != Tensor::kGain) continue;
    for (Index i = 0; i < tensor.size(); ++i) weights[tensor.offset + i] = random.Uniform(0.2, 1.2);
  }
  return weights;
}

class EveryArchitectureTest : public testing::TestWithParam<std::tuple<Architecture, int>> {
 public:
  static std::string Name(const testing::TestParamInfo<ParamType>& info) {
    const auto& [architecture, width] = info.param;
    return Format("form%d_without%d_key%d_width%d", static_cast<int>(architecture.form),
                  static_cast<int>(architecture.without), architecture.key_size, width);
  }

 protected:
  static constexpr Index kRows = 3;

  Random random_{5};
  const Index width_ = std::get<1>(GetParam());
  const Graph graph_ = BuildGraph(std::get<0>(GetParam()), width_, 2);
  Numbers weights_ = LivelyWeights(graph_, random_);
  const Numbers inputs_ = Draw(kRows * width_, random_);
};

INSTANTIATE_TEST_SUITE_P(Widths, EveryArchitectureTest,
                         testing::Combine(testing::ValuesIn(EverySmallArchitecture()),
                                          testing::Values(1, 6, 7)),
                         EveryArchitectureTest::Name);

TEST_P(EveryArchitectureTest, GradientMatchesFiniteDifferences) {
  const Numbers targets = {0.5, -1, NAN, 2, 1, 0};
  Pass<double> pass(graph_, weights_);
  const auto loss = [&] {
    Random same_dropout(6);
    pass.Forward(inputs_, &same_dropout);
    return pass.SquaredError(targets);
  };
  const double factor = 1 / loss();
  Numbers gradient(weights_.size());
  pass.Backward(targets, factor, gradient);

  constexpr double kStep = 1e-6;
  Numbers expected;
  for (double& weight : weights_) {
    const double start = std::exchange(weight, weight + kStep);
    const double above = loss();
    weight = start - kStep;
    expected.push_back(factor * (above - loss()) / (2 * kStep));
    weight = start;
  }

  EXPECT_THAT(gradient, AllAgree(expected, 1e-7));
  // Dead units would agree too. A single step has nothing to recur on or to attend to.
  for (const Tensor& tensor : graph_.tensors()) {
    if (tensor.kind == Tensor::kBias || (width_ == 1 && tensor.offset > 0)) continue;
    const auto first = gradient.begin() + tensor.offset;
    EXPECT_THAT(Numbers(first, first + tensor.size()), Contains(Not(Agrees(0, 1e-6))));
  }
}

template <typename Number>
Numbers GradientIn(const Graph& graph, const Numbers& weights, const Numbers& inputs) {
  const std::vector<Number> rounded(weights.begin(), weights.end());
  const std::vector<Number> targets = {0.5, -1, NAN, 2, 1, 0};
  std::vector<Number> gradient(weights.size());
  Pass<Number> pass(graph, rounded);
  Random dropout(6);
  pass.Forward(std::vector<Number>(inputs.begin(), inputs.end()), &dropout);
  pass.Backward(targets, 1 / pass.SquaredError(targets), gradient);
  return {gradient.begin(), gradient.end()};
}

// Fits use the first, and the test above checks the second.
TEST_P(EveryArchitectureTest, GradientInFloatMatchesThatInDouble) {
  EXPECT_THAT(GradientIn<float>(graph_, weights_, inputs_),
              AllAgree(GradientIn<double>(graph_, weights_, inputs_), 1e-5));
}

TEST_P(EveryArchitectureTest, AnswersARowAloneAsInABatch) {
  Numbers alone;
  for (auto row = inputs_.begin(); row != inputs_.end(); row += width_) {
    std::ranges::copy(Outputs(graph_, weights_, {row, row + width_}), std::back_inserter(alone));
  }

  EXPECT_EQ(alone, Outputs(graph_, weights_, inputs_));
}

TEST(SequenceLayersTest, MeanAttentionIsTheMeanOfAttention) {
  Graph quick(5);
  MeanAttention(quick, Dense(quick, quick.input(), 4), 2, 3);
  Graph plain(5);
  MeanOverSteps(plain, Attention(plain, Dense(plain, plain.input(), 4), 2, 3));
  Random random(1);
  const Numbers weights = Draw(plain.weight_count(), random);
  const Numbers inputs = Draw(15, random);

  EXPECT_THAT(Outputs(quick, weights, inputs), AllAgree(Outputs(plain, weights, inputs)));
}

TEST(SequenceLayersTest, FoldedAttentionFollowsItsEquations) {
  constexpr Index kSteps = 4;
  constexpr Index kHeads = 2;
  constexpr Index kKeySize = 3;
  Graph graph(kSteps);
  Attention(graph, Dense(graph, graph.input(), 2), kHeads, kKeySize);
  ASSERT_GT(graph.folded_count(), 0);
  Random random(3);
  const Numbers weights = Draw(graph.weight_count(), random);
  const Numbers inputs = Draw(kSteps, random);
  const Pass<double> tensors(graph, weights);
  const auto dense = [&](size_t layer, const Eigen::MatrixXd& x) -> Eigen::MatrixXd {
    return tensors.Value(graph.tensors()[2 * layer]).lazyProduct(x) +
           tensors.Value(graph.tensors()[2 * layer + 1]).replicate(1, kSteps);
  };
  const Eigen::MatrixXd x = dense(0, Eigen::MatrixXd::Map(inputs.data(), 1, kSteps));
  Eigen::MatrixXd mixed(kHeads * kKeySize, kSteps);
  for (Index first = 0; first < mixed.rows(); first += kKeySize) {
    const auto own = [&](size_t layer) -> Eigen::MatrixXd {
      return dense(layer, x).middleRows(first, kKeySize);
    };
    Eigen::MatrixXd shares = own(2).transpose().lazyProduct(own(1));
    for (double& share : shares.reshaped()) share = std::exp(share / std::sqrt(kKeySize));
    for (auto column : shares.colwise()) column /= column.sum();
    mixed.middleRows(first, kKeySize) = own(3).lazyProduct(shares);
  }
  const Eigen::MatrixXd expected = dense(4, mixed);

  EXPECT_THAT(Outputs(graph, weights, inputs),
              AllAgree(Numbers(expected.data(), expected.data() + expected.size())));
}

TEST(SequenceLayersTest, PoolKeepsAnOddLastStep) {
  Graph graph(5);
  MaxPool(graph, graph.input(), /*drop_odd_step=*/false);

  EXPECT_THAT(Outputs(graph, {}, {1, 2, 4, 3, -5}), testing::ElementsAre(2, 4, -5));
}

TEST(SequenceLayersTest, ConvolutionPadsBothEnds) {
  Graph graph(3);
  Convolution(graph, graph.input(), 1, 3);

  EXPECT_THAT(Outputs(graph, {100, 10, 1, 0.5}, {1, 2, 3}),
              testing::ElementsAre(12.5, 123.5, 230.5));
}

TEST(SequenceLayersTest, LstmFollowsItsEquations) {
  Graph graph(3);
  Flatten(graph, Lstm(graph, graph.input(), 1));
  Random random(2);
  const Numbers w = Draw(12, random);
  const Numbers inputs = {0.5, -2, 1};
  Numbers expected;
  double c = 0;
  double h = 0;
  for (const double x : inputs) {
    const auto sum = [&](int gate) { return w[gate] * x + w[4 + gate] + w[8 + gate] * h; };
    const auto logistic = [](double z) { return 1 / (1 + std::exp(-z)); };
    c = logistic(sum(1) + 1) * c + logistic(sum(0)) * std::tanh(sum(3));
    h = logistic(sum(2)) * std::tanh(c);
    expected.push_back(h);
  }

  EXPECT_THAT(Outputs(graph, w, inputs), AllAgree(expected));
}

TEST(SequenceLayersTest, LayerNormStandardizesThenScales) {
  Graph graph(2);
  LayerNorm(graph, Flatten(graph, graph.input()));
  const double z = 2 / std::sqrt(4.001);

  EXPECT_THAT(Outputs(graph, {2, 3, 10, 20}, {1, 5}), AllAgree({10 - 2 * z, 20 + 3 * z}));
}

TEST(SequenceLayersTest, DropoutKeepsTheMeanAndActsOnlyInTraining) {
  Graph graph(4000);
  Dropout(graph, graph.input(), 0.25);
  const Numbers threes(4000, 3);
  Random random(1);

  const Numbers dropped = Outputs(graph, {}, threes, &random);

  EXPECT_THAT(dropped, testing::Each(testing::AnyOf(0, Agrees(4))));
  EXPECT_NEAR(std::ranges::count(dropped, 0), 1000, 100);
  EXPECT_EQ(Outputs(graph, {}, threes), threes);
}

TEST(SequenceWeightsTest, PruningPicksTheSmallestOfEachInnerKernel) {
  Graph graph(1);
  Dense(graph, Dense(graph, Dense(graph, graph.input(), 2), 2), 1);

  EXPECT_THAT(
      SmallestWeights(graph, std::vector<float>{0, 0, 0, 0, -9, 2, 3, -1, 0, 0, 0, 0, 0}, 0.5),
      testing::ElementsAre(5, 7));
}

}  // namespace
}  // namespace furrow::sequence
