#include "engine/learn/network/network.h"

#include <set>

#include "engine/learn/network/network_error.h"
#include "engine/learn/network/start.h"
#include "engine/learn/optimize/linearization.h"
#include "engine/learn/optimize/trainer.h"
#include "fits.h"

namespace furrow {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using enum Activation;

std::vector<double> ToList(const MatrixXd& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

VectorXd ToVector(const std::vector<double>& list) {
  return Eigen::Map<const VectorXd>(list.data(), std::ssize(list));
}

MatrixXd Drawn(Index rows, Index columns, Random& random) {
  MatrixXd matrix(rows, columns);
  for (Index i = 0; i < matrix.size(); ++i) matrix(i) = random.Uniform(-1, 1);
  return matrix;
}

// A network of 3 inputs and 2 outputs at random weights, with one target not measured.
struct NetworkProblem {
  NetworkProblem(Activation activation, Index rows)
      : network({3, 4, 3, 2}, {activation, activation, activation}),
        samples{Drawn(3, rows, random), Drawn(2, rows, random)},
        weights(Drawn(network.size(), 1, random)) {
    samples.y(1, 2) = kAbsent;
  }

  // Of a number or a vector, by central differences in one weight.
  template <typename Function>
  auto Slope(Index weight, const Function& function) const {
    constexpr double kStep = 1e-6;
    VectorXd moved = weights;
    moved[weight] += kStep;
    auto change = function(moved);
    moved[weight] -= 2 * kStep;
    change -= function(moved);
    return change /= 2 * kStep;
  }

  Random random{5};
  Network network;
  Samples samples;
  VectorXd weights;
  Progress progress;
};

MatrixXd JacobianOf(const NetworkError& error, const VectorXd& weights, VectorXd& errors) {
  errors.resize(error.ErrorCount());
  MatrixXd jacobian(errors.size(), weights.size());
  error.Jacobian(weights, 0, errors, jacobian);
  return jacobian;
}

class ActivationTest : public testing::TestWithParam<Activation> {};

INSTANTIATE_TEST_SUITE_P(Each, ActivationTest, testing::Values(kIdentity, kTanh, kLogistic, kRelu));

TEST_P(ActivationTest, HuberGradientMatchesFiniteDifferences) {
  const NetworkProblem p(GetParam(), 6);
  VectorXd gradient;
  const auto loss = [&](const VectorXd& weights) {
    return p.network.Loss(weights, p.samples.x, p.samples.y, /*huber=*/0.5, gradient);
  };
  loss(p.weights);
  const VectorXd exact = gradient;

  ASSERT_GT(exact.norm(), 0.01);
  for (Index i = 0; i < exact.size(); ++i) EXPECT_NEAR(exact[i], p.Slope(i, loss), 1e-7) << i;
}

TEST_P(ActivationTest, SquaredErrorGradientMatchesFiniteDifferencesOverSeveralBlocks) {
  NetworkProblem p(GetParam(), 300);
  const NetworkError error(p.network, p.samples, p.progress);
  const auto value = [&](const VectorXd& weights) { return error.Value(weights); };
  const VectorXd exact = Point::At(error, p.weights).gradient;

  ASSERT_GT(exact.norm(), 0.01);
  for (Index i = 0; i < exact.size(); ++i) EXPECT_NEAR(exact[i], p.Slope(i, value), 1e-7) << i;
}

TEST_P(ActivationTest, JacobianMatchesFiniteDifferences) {
  NetworkProblem p(GetParam(), 6);
  const NetworkError error(p.network, p.samples, p.progress);
  const auto errors_at = [&](const VectorXd& weights) {
    VectorXd errors;
    JacobianOf(error, weights, errors);
    return errors;
  };
  VectorXd errors;
  const MatrixXd jacobian = JacobianOf(error, p.weights, errors);

  ASSERT_EQ(errors.size(), 11);
  EXPECT_THAT(errors.squaredNorm() / 11, Agrees(error.Value(p.weights)));
  for (Index i = 0; i < jacobian.cols(); ++i) {
    EXPECT_THAT(ToList(jacobian.col(i)), AllAgree(ToList(p.Slope(i, errors_at)), 1e-7)) << i;
  }
}

TEST_P(ActivationTest, IsServedAsItWasTrainedWithALinearLastLayer) {
  const NetworkProblem p(GetParam(), 6);
  artifact::Stage stored;
  for (const char* feature : {"a", "b", "c"}) stored.add_features(feature);
  for (const char* output : {"y", "z"}) stored.add_outputs(output);
  artifact::Predictor* predictor = stored.add_predictors();
  predictor->mutable_scaler()->mutable_center()->Resize(3, 0);
  predictor->mutable_scaler()->mutable_scale()->Resize(3, 1);
  p.network.Store(p.weights, predictor);
  const Stage stage = Must(Stage::Load(stored));
  std::vector<double> served(12);
  for (size_t row = 0; row < 6; ++row) {
    stage.Predict({p.samples.x.data() + 3 * row, 3}, {served.data() + 2 * row, 2});
  }

  EXPECT_THAT(served, AllAgree(ToList(p.network.Forward(p.weights, p.samples.x).back())));
  EXPECT_EQ(predictor->network().layers().rbegin()->activation(),
            artifact::Layer::ACTIVATION_IDENTITY);
}

// The network has 39 weights, so these are fewer errors, and more than one block of them.
TEST(LinearizationTest, WideAndTallFormsAgree) {
  for (const Index rows : {8, 150}) {
    NetworkProblem p(kTanh, rows);
    const NetworkError error(p.network, p.samples, p.progress);
    Linearization tall(error, Linearization::kTall, p.progress);
    Linearization wide(error, Linearization::kWide, p.progress);
    tall.MoveTo(p.weights);
    wide.MoveTo(p.weights);

    for (const double decay : {0.0, 0.3}) {
      EXPECT_THAT(ToList(wide.Step(decay, 0.01).value()),
                  AllAgree(ToList(tall.Step(decay, 0.01).value())));
    }
    EXPECT_THAT(wide.EffectiveParameters(0.3).value(),
                Agrees(tall.EffectiveParameters(0.3).value()));
    EXPECT_THAT(ToList(tall.slope() * 2 / error.ErrorCount()),
                AllAgree(ToList(Point::At(error, p.weights).gradient)));
  }
}

TEST(StartTest, NguyenWidrowTilesTheInputsBox) {
  const Network network({3, 9, 1}, {kLogistic, kIdentity});
  Random random(1);
  const VectorXd start =
      StartingParameters(Start::kNguyenWidrow, network, {{0, 1}, {7, 7}, {10, 30}}, random);
  // 4 × 0.7 × 9^(1/2), for logsig and two inputs that vary.
  constexpr double kLength = 8.4;

  for (Index unit = 0; unit < 9; ++unit) {
    const double* row = &start[3 * unit];
    const double at_center = start[27 + unit] + 0.5 * row[0] + 20 * row[2];
    EXPECT_THAT(std::hypot(0.5 * row[0], 10 * row[2]), Agrees(kLength));
    EXPECT_EQ(row[1], 0);
    EXPECT_THAT(at_center, Agrees(std::copysign(kLength, row[0]) * (unit / 4.0 - 1)));
  }
}

TEST(StartTest, UniformIsThatOfThePlowForcePaper) {
  const Network network({3, 10, 1}, {kLogistic, kIdentity});
  Random random(1);
  const std::vector<double> start =
      ToList(StartingParameters(Start::kUniform, network, {}, random));

  EXPECT_THAT(start, testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1))));
  EXPECT_THAT(std::span(start).subspan(30, 10), testing::Each(0.5));
  EXPECT_EQ(start.back(), 0.5);
  EXPECT_EQ(std::set(start.begin(), start.end()).size(), 41);
}

// A case of mlp.json.
class MlpOracleTest : public testing::TestWithParam<int> {
 protected:
  static Network Layout(const Json& item) {
    const std::vector<double> sizes = item["sizes"].Numbers();
    const std::map<std::string, Activation> named = {
        {"tansig", kTanh}, {"logsig", kLogistic}, {"purelin", kIdentity}};
    std::vector<Activation> activations;
    for (const Json& name : item["activations"].Items())
      activations.push_back(named.at(name.Text()));
    return {{sizes.begin(), sizes.end()}, activations};
  }

  static Samples Rows() {
    const TrainingSet set = Sample40();
    Samples samples{MatrixXd(4, 40), MatrixXd(1, 40)};
    for (Index i = 0; i < samples.x.size(); ++i) samples.x(i) = set.x[i] - 1;
    for (Index i = 0; i < samples.y.size(); ++i) samples.y(i) = (set.y[i] - 10) / 5;
    return samples;
  }

  std::unique_ptr<Trainer> TrainerNamed(std::string_view name) {
    const Options given = name == "trainbr" ? Options{{"warmup", "0"}} : Options{};
    OptionReader reader("network", given);
    return MakeTrainer(TrainerOptions::Read(RuleNamed(name).value(), reader), error_, weights_,
                       progress_);
  }

  Json case_ = Oracle("mlp.json")["cases"].Items().at(GetParam());
  Network network_ = Layout(case_);
  Samples samples_ = Rows();
  VectorXd weights_ = ToVector(case_["weights"].Numbers());
  Progress progress_;
  NetworkError error_{network_, samples_, progress_};
};

INSTANTIATE_TEST_SUITE_P(TallAndWide, MlpOracleTest, testing::Values(0, 1));

TEST_P(MlpOracleTest, MatchesTheOutputsAndDerivatives) {
  const Point point = Point::At(error_, weights_);
  VectorXd errors;
  const MatrixXd jacobian = JacobianOf(error_, weights_, errors);

  EXPECT_THAT(ToList(network_.Forward(weights_, samples_.x).back()),
              AllAgree(case_["output"].Numbers()));
  EXPECT_THAT(point.value, Agrees(case_["mse"].Number()));
  EXPECT_THAT(ToList(point.gradient), AllAgree(case_["mse_gradient"].Numbers()));
  EXPECT_THAT(ToList(jacobian.topRows(3).transpose()),
              AllAgree(case_["jacobian_rows_0_to_2"].Numbers()));
}

TEST_P(MlpOracleTest, MatchesFiveEpochsOfEachTrainer) {
  const Json runs = case_["five_epochs"];
  ASSERT_EQ(runs.Keys().size(), 7);
  for (const std::string& name : runs.Keys()) {
    const auto trainer = TrainerNamed(name);
    std::map<std::string, std::vector<double>> seen;
    for (int epoch = 0; epoch < 5; ++epoch) {
      ASSERT_TRUE(trainer->Step()) << name;
      seen["mse"].push_back(trainer->point().value);
      seen["lr"].push_back(trainer->adapted().learning_rate);
      seen["mu"].push_back(trainer->adapted().mu);
      seen["alpha"].push_back(trainer->adapted().alpha);
      seen["beta"].push_back(trainer->adapted().beta);
      seen["gamma"].push_back(trainer->adapted().gamma);
    }
    seen["final_weights"] = ToList(trainer->point().weights);

    for (const std::string& key : runs[name].Keys()) {
      EXPECT_THAT(seen[key], AllAgree(runs[name][key].Numbers(), 1e-6)) << name << " " << key;
    }
  }
}

TEST_P(MlpOracleTest, EachOfTheTwelveTrainersGoesDownItsOwnWay) {
  std::vector<VectorXd> ends;
  for (const std::string_view name : TrainerNames()) {
    const auto trainer = TrainerNamed(name);
    for (int epoch = 0; epoch < 20; ++epoch) trainer->Step();

    EXPECT_LT(trainer->point().value, 0.8 * case_["mse"].Number()) << name;
    for (const VectorXd& end : ends)
      EXPECT_GT((end - trainer->point().weights).norm(), 1e-3) << name;
    ends.push_back(trainer->point().weights);
  }
  EXPECT_EQ(ends.size(), 12);
}

}  // namespace
}  // namespace furrow
