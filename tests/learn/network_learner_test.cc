#include <fstream>
#include <set>

#include "absl/strings/str_split.h"
#include "contract.h"
#include "engine/learn/network/validation_split.h"
#include "fits.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

using testing::_;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// From such as "trainer=trainlm layers=7,5".
LearnerChoice NetworkWith(const std::string& options) {
  LearnerChoice choice{"network"};
  for (const absl::string_view option : absl::StrSplit(options, ' ', absl::SkipEmpty())) {
    choice.options.insert(std::pair<std::string, std::string>(absl::StrSplit(option, '=')));
  }
  return choice;
}

INSTANTIATE_TEST_SUITE_P(
    Trainers, EveryLearnerTest,
    testing::Values(
        NetworkWith("trainer=trainlm epochs=30"), NetworkWith("trainer=trainbr epochs=30"),
        NetworkWith("trainer=trainscg"), NetworkWith("trainer=trainbfg"),
        NetworkWith("trainer=trainoss"), NetworkWith("trainer=traincgb"),
        NetworkWith("trainer=traincgf"), NetworkWith("trainer=traincgp"),
        NetworkWith("trainer=trainrp epochs=300"),
        NetworkWith("trainer=traingd layers=4 learning_rate=0.2 start=glorot"),
        NetworkWith("trainer=traingdm layers=4 learning_rate=0.2 start=glorot"),
        NetworkWith("trainer=traingdx layers=4"),
        NetworkWith("trainer=trainlm epochs=30 layers=7,5 activation=tansig,logsig"),
        NetworkWith("trainer=trainlm epochs=30 activation=logsig output_activation=logsig "
                    "range=0.1,0.9 start=uniform"),
        NetworkWith("activation=relu layers=8 steps=2000 scale=minmax")),
    EveryLearnerTest::Name);

// Alone, a swarm comes near enough only on a network of few weights.
std::vector<LearnerChoice> Swarms() {
  std::vector<LearnerChoice> choices = {NetworkWith("swarm=ga iterations=5 layers=8 steps=2000")};
  for (const std::string swarm : {"swo", "po", "wo", "sso", "ga"}) {
    choices.push_back(NetworkWith("trainer=trainlm epochs=30 iterations=5 swarm=" + swarm));
    choices.push_back(NetworkWith("trainer=none layers=2 activation=purelin swarm=" + swarm));
  }
  return choices;
}

INSTANTIATE_TEST_SUITE_P(Swarms, EveryLearnerTest, testing::ValuesIn(Swarms()),
                         EveryLearnerTest::Name);

// y = sin(3a) plus noise; the other features are irrelevant.
TrainingSet Wave(int rows, size_t features, double noise, uint64_t seed = 1) {
  Random random(seed);
  TrainingSet set{{}, {"y"}};
  for (size_t i = 0; i < features; ++i) set.features.push_back("x" + std::to_string(i));
  std::vector<double> x(features);
  for (int row = 0; row < rows; ++row) {
    for (double& value : x) value = random.Uniform(-1, 1);
    set.Add(x, std::sin(3 * x[0]) + noise * random.Normal());
  }
  return set;
}

double SquaredError(const artifact::Stage& fitted, const TrainingSet& set) {
  const Stage stage = Must(Stage::Load(fitted));
  double sum = 0;
  for (size_t row = 0; row < set.size(); ++row) {
    sum += std::pow(stage.Predict(set.FeaturesOf(row)) - set.y[row], 2);
  }
  return sum / set.size();
}

TEST(NetworkLearnerTest, EarlyStoppingAndBayesianDecayBothCurbOverfitting) {
  const auto fresh_error = [](const std::string& options) {
    return SquaredError(Must(Fit(NetworkWith("layers=20 epochs=100 " + options), Wave(80, 2, 0.3))),
                        Wave(500, 2, 0, /*seed=*/2));
  };
  const double unchecked = fresh_error("trainer=trainlm validation=0");

  EXPECT_LT(fresh_error("trainer=trainlm validation=0.25"), unchecked / 3);
  EXPECT_LT(fresh_error("trainer=trainbr"), unchecked / 3);
}

TEST(NetworkLearnerTest, TellsWhyTrainingStopped) {
  const auto notes = [](const std::string& options, int rows) {
    return Must(Fit(NetworkWith("trainer=trainlm " + options), Wave(rows, 2, 0.3))).notes();
  };

  EXPECT_THAT(notes("", 100), ElementsAre(testing::AllOf(HasSubstr("validation error stopped"),
                                                         HasSubstr("the 15 rows held out"))));
  EXPECT_THAT(notes("", 5), ElementsAre(HasSubstr("no rows could be spared")));
  EXPECT_THAT(notes("epochs=2 validation=0 members=3", 100),
              ElementsAre("network 1 of 3: trainlm stopped at epoch 2, as that is the limit"));
}

TEST(NetworkLearnerTest, WarnsWhenBayesianTrainingCollapsesOrInterpolates) {
  const auto warnings = [](const TrainingSet& set) {
    return Must(Fit(NetworkWith("trainer=trainbr layers=4 epochs=100"), set)).warnings();
  };
  TrainingSet unrelated{{"a"}, {"y"}};
  for (int row = 0; row < 40; ++row) unrelated.Add(std::array{row % 2 * 1.0}, row / 2 % 2);

  EXPECT_THAT(warnings(unrelated), ElementsAre(HasSubstr("nearly a constant")));
  EXPECT_THAT(warnings(Wave(12, 1, 0)), ElementsAre(HasSubstr("may be fitting noise")));
  EXPECT_THAT(warnings(Wave(200, 1, 0.1)), IsEmpty());
}

TEST(NetworkLearnerTest, WarnsOfAFitWorseThanTheMean) {
  EXPECT_THAT(Must(Fit(NetworkWith("trainer=traingd epochs=1"), Wave(50, 2, 0))).warnings(),
              Contains(HasSubstr("times that of their mean")));
}

TEST(NetworkLearnerTest, FitsFarMoreWeightsThanRows) {
  const TrainingSet set = Wave(30, 100, 0.1);

  EXPECT_LT(
      SquaredError(Must(Fit(NetworkWith("trainer=trainlm layers=100 validation=0"), set)), set),
      1e-10);
}

TEST(NetworkLearnerTest, TrainerStartsWhereTheSwarmEnded) {
  const TrainingSet set = Wave(50, 1, 0);
  const auto error = [&](const std::string& options) {
    return SquaredError(Must(Fit(NetworkWith("swarm=po iterations=30 layers=3 " + options), set)),
                        set);
  };
  const double alone = error("trainer=none");

  EXPECT_NEAR(error("trainer=traingd epochs=1 learning_rate=1e-9 validation=0"), alone, 1e-6);
  EXPECT_NEAR(error("steps=1 learning_rate=1e-6 scale=minmax"), alone, 1e-4);
  EXPECT_LT(error("trainer=trainlm epochs=50 validation=0"), alone / 100);
}

TEST(NetworkLearnerTest, EachSwarmFindsItsOwnWeights) {
  std::set<double> errors;
  for (const std::string swarm : {"swo", "po", "wo", "sso", "ga"}) {
    const LearnerChoice choice = NetworkWith("trainer=none iterations=30 swarm=" + swarm);
    errors.insert(SquaredError(Must(Fit(choice, Sample40())), Sample40()));
  }

  EXPECT_EQ(errors.size(), 5);
}

TEST(NetworkLearnerTest, StoresEachLayersActivation) {
  const artifact::Stage stage = Must(Fit(
      NetworkWith("layers=3,3,3 activation=relu,purelin,logsig output_activation=tansig steps=1 "
                  "scale=minmax"),
      Sample40()));
  std::vector<int> stored;
  for (const auto& layer : stage.predictors(0).network().layers())
    stored.push_back(layer.activation());

  using Layer = artifact::Layer;
  EXPECT_THAT(stored, ElementsAre(Layer::ACTIVATION_RELU, Layer::ACTIVATION_IDENTITY,
                                  Layer::ACTIVATION_LOGISTIC, Layer::ACTIVATION_TANH,
                                  Layer::ACTIVATION_IDENTITY));
}

TEST(NetworkLearnerTest, CanBeCanceledWithinAnEpoch) {
  // The learner reports once before it begins; the next report comes from inside the first JᵀJ.
  int reports = 0;
  double last_loss = 0;
  const auto listen = [&](double /*fraction*/, double loss) {
    last_loss = loss;
    return ++reports < 2;
  };

  EXPECT_THAT(
      Fit(NetworkWith("trainer=trainlm layers=200"), Wave(2000, 4, 0), {.progress = listen}),
      StatusIs(absl::StatusCode::kCancelled, _));
  EXPECT_EQ(reports, 2);
  EXPECT_TRUE(std::isnan(last_loss));
}

TEST(NetworkLearnerTest, RefusesOptionsThatDoNotApplyOrDoNotAgree) {
  const std::map<std::string, std::string> refusals = {
      {"epochs=5", "no option \"epochs\""},
      {"trainer=trainlm steps=5", "no option \"steps\""},
      {"trainer=traingd momentum=0.5", "no option \"momentum\""},
      {"trainer=trainlm warmup=1", "no option \"warmup\""},
      {"trainer=trainlm validation=0 max_fail=3", "no option \"max_fail\""},
      {"population=10", "no option \"population\""},
      {"swarm=wo crossover=0.5", "no option \"crossover\""},
      {"swarm=wo start=uniform", "no option \"start\""},
      {"trainer=none", "only with a swarm"},
      {"trainer=trainbr validation=0.2", "0 with trainbr"},
      {"trainer=trainlm mu_max=1e-4", "more than mu"},
      {"trainer=traincgf search_decrease=0.2", "less than search_slope"},
      {"swarm=po population=6", "from 7"},
      {"swarm=po phase_weights=1.3", "three numbers"},
      {"swarm=ga population=10 elites=10", "from 0 to 9"},
      {"activation=", "activation is \"\"; expected one of"},
      {"activation=sigmoid", "one of purelin, tansig, logsig, relu"},
      {"layers=3,3,3 activation=tansig,logsig", "one for each hidden layer"},
  };
  for (const auto& [options, reason] : refusals) {
    EXPECT_THAT(MakeLearner(NetworkWith(options)), IsRefused(reason)) << options;
  }
}

TEST(NetworkLearnerTest, RefusesFitsThatCannotWork) {
  const std::map<std::string, std::string> refusals = {
      {"trainer=trainlm layers=50,50", "at most 2000 weights or at most 2000 target values"},
      {"trainer=trainbfg layers=70,70", "at most 4000 weights"},
      {"swarm=sso population=10000 layers=50,50", "smaller population"},
      {"trainer=trainlm output_activation=logsig", "range=0.1,0.9"},
      {"trainer=traingd learning_rate=50", "diverged; lower its learning_rate"},
      {"trainer=traingd learning_rate=50 validation=0", "diverged; lower its learning_rate"},
  };
  const TrainingSet set = Wave(2500, 2, 0);
  for (const auto& [options, reason] : refusals) {
    EXPECT_THAT(Fit(NetworkWith(options), set), IsRefused(reason)) << options;
  }
}

TEST(ValidationSplitTest, HoldsOutWholeGroups) {
  TrainingSet set = Wave(100, 1, 0);
  for (uint32_t row = 0; row < 100; ++row) set.groups.push_back(row % 10 * 1000);
  Random random(1);

  const auto split = ValidationSplit::Of(set, 0.2, random);

  std::set<uint32_t> held;
  for (const size_t row : split.validation) held.insert(set.groups[row]);
  EXPECT_EQ(held.size(), 2);
  EXPECT_EQ(split.validation.size(), 20);
  EXPECT_EQ(split.training.size(), 80);
  for (const size_t row : split.training) EXPECT_FALSE(held.contains(set.groups[row]));
}

TEST(ValidationSplitTest, TakesTheSmallerOfTwoLargeGroupsAndRowsOfALoneOne) {
  TrainingSet set = Wave(100, 1, 0);
  set.groups.assign(100, 7);
  Random random(1);

  EXPECT_EQ(ValidationSplit::Of(set, 0.1, random).validation.size(), 10);
  std::fill_n(set.groups.begin(), 40, 8);
  EXPECT_EQ(ValidationSplit::Of(set, 0.1, random).validation.size(), 40);
}

TEST(ValidationSplitTest, LeavesEveryOutputSomethingToTrainOn) {
  const TrainingSet set{
      {"a"}, {"y", "z"}, {1, 2, 3}, {1, kAbsent, kAbsent, kAbsent, kAbsent, 3}, {0, 1, 2}};
  Random random(1);

  const auto split = ValidationSplit::Of(set, 0.5, random);

  EXPECT_THAT(split.training, ElementsAre(0, 2));
  EXPECT_THAT(split.validation, IsEmpty());
}

class PlowForcePaperTest : public ReferenceTest {};

TEST_F(PlowForcePaperTest, ItsRecipeFitsItsTableAtLeastAsWellAsItReports) {
  TrainingSet set{{"speed_norm", "angle_norm", "depth_norm"}, {"force_norm"}};
  std::ifstream file(ReferencePath("traction/paper-004-soil-bin.csv"));
  std::string line;
  std::getline(file, line);
  ASSERT_THAT(line, HasSubstr("force,speed_norm,angle_norm,depth_norm,force_norm"));
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = absl::StrSplit(line, ',');
    set.Add(std::array{std::stod(cells[4]), std::stod(cells[5]), std::stod(cells[6])},
            std::stod(cells[7]));
  }
  const LearnerChoice recipe = NetworkWith(
      "trainer=trainlm layers=10 activation=logsig start=uniform validation=0 min_grad=1e-6 "
      "scale=none");

  ASSERT_EQ(set.size(), 18);
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    EXPECT_LE(SquaredError(Must(Fit(recipe, set, {.seed = seed})), set), 0.00198) << seed;
  }
}

}  // namespace
}  // namespace furrow
