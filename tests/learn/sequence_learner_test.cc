#include <functional>
#include <iostream>
#include <thread>

#include "absl/strings/str_split.h"
#include "contract.h"
#include "engine/data/text.h"
#include "engine/learn/scaler.h"
#include "fits.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

using artifact::SequenceBody;
using testing::ElementsAre;
using testing::HasSubstr;

// Such as "rtcnet form=deep".
LearnerChoice Choose(const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  LearnerChoice choice{words.front()};
  for (const std::string& word : std::span(words).subspan(1)) {
    choice.options[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  return choice;
}

// Narrow layers learn in few epochs only at a higher rate.
LearnerChoice Small(const std::string& name, const std::string& options) {
  return Choose(name + " filters=16 dense=16 epochs=20 learning_rate=0.01 " + options);
}

INSTANTIATE_TEST_SUITE_P(
    Sequence, EveryLearnerTest,
    testing::Values(Small("rtcnet", "units=16 heads=2 key_size=4"),
                    Small("rtcnet", "units=16 heads=2 key_size=4 prune=0.5 prune_epochs=6"),
                    Small("rtcnet", "form=deep units=16 heads=2 key_size=4 feed_forward=16"),
                    Small("cnn-lstm", "units=16"),
                    Small("transformer-cnn", "heads=2 key_size=4 blocks=1 feed_forward=16")),
    EveryLearnerTest::Name);

// Each target is the first input, less the square of the last.
TrainingSet Curved(int rows, int inputs, int outputs = 1, uint64_t seed = 1) {
  Random random(seed);
  TrainingSet set{std::vector<std::string>(inputs, "x"), std::vector<std::string>(outputs, "y")};
  std::vector<double> x(inputs);
  for (int row = 0; row < rows; ++row) {
    for (double& value : x) value = random.Uniform(-1, 1);
    set.Add(x, std::vector<double>(outputs, x.front() - x.back() * x.back()));
  }
  return set;
}

double R2(const std::vector<double>& actual, const std::vector<double>& predicted) {
  const Spread spread = ColumnSpread(actual, 1, 0);
  double squares = 0;
  for (size_t i = 0; i < actual.size(); ++i) squares += std::pow(actual[i] - predicted[i], 2);
  return 1 - squares / actual.size() / std::pow(spread.deviation, 2);
}

double CurvedR2(const artifact::Stage& fitted) {
  const TrainingSet unseen = Curved(200, fitted.features_size(), 1, /*seed=*/2);
  const Stage stage = Must(Stage::Load(fitted));
  std::vector<double> predicted(unseen.size());
  for (size_t i = 0; i < unseen.size(); ++i) predicted[i] = stage.Predict(unseen.FeaturesOf(i));
  return R2(unseen.y, predicted);
}

TEST(SequenceLearnerTest, NotesThePapersNumberOfWeights) {
  EXPECT_THAT(Must(Fit(Choose("rtcnet epochs=1"), Curved(4, 14, 3))).notes(),
              ElementsAre("the network has 91523 weights"));
}

TEST(SequenceLearnerTest, LearnsFromTheLastOfAnOddNumberOfInputs) {
  // With a kernel of 1, only the pool's last step holds that input.
  const LearnerChoice choice = Small("rtcnet", "kernel=1 units=16 heads=2 key_size=4");
  TrainingSet set = Curved(400, 3);
  for (size_t row = 0; row < set.size(); ++row) set.y[row] = set.FeaturesOf(row).back();

  EXPECT_NEAR(Predict(choice, set, {0.1, 0.2, -0.7}), -0.7, 0.05);
}

TEST(SequenceLearnerTest, EveryAblationLearnsAndIsStoredAsSuch) {
  const std::pair<std::string, SequenceBody::Branch> ablations[] = {
      {"convolution", SequenceBody::BRANCH_CONVOLUTION},
      {"rnn", SequenceBody::BRANCH_RNN},
      {"attention", SequenceBody::BRANCH_ATTENTION}};
  for (const std::string form : {"basic", "deep"}) {
    for (const auto& [name, branch] : ablations) {
      const LearnerChoice choice = Choose(Format("rtcnet epochs=8 form=%s without=%s", form, name));

      const artifact::Stage stage = Must(Fit(choice, Curved(200, 2)));

      EXPECT_EQ(stage.predictors(0).sequence().body().without(), branch);
      EXPECT_GT(CurvedR2(stage), 0.8) << choice.ToString();
    }
  }
}

TEST(SequenceLearnerTest, PruningShrinksTheStageInProportionAndKeepsTheFit) {
  const TrainingSet set = Curved(300, 4);
  const artifact::Stage whole = Must(Fit(Choose("rtcnet epochs=15"), set));
  ASSERT_GT(CurvedR2(whole), 0.95);

  for (const double share : {0.5, 0.8}) {
    const artifact::Stage pruned =
        Must(Fit(Choose(Format("rtcnet epochs=15 prune=%g prune_epochs=10", share)), set));

    // The mask takes a bit for every 32, and biases stay.
    EXPECT_NEAR(1.0 * pruned.ByteSizeLong() / whole.ByteSizeLong(), 1 - share + 1.0 / 32, 0.015);
    EXPECT_GT(CurvedR2(pruned), CurvedR2(whole) - 0.02);
    const int kept = pruned.predictors(0).sequence().body().weights_size() + 65;
    EXPECT_THAT(
        pruned.notes(),
        ElementsAre(Format("the network has 91393 weights, of which pruning kept %d", kept)));
  }
}

TEST(SequenceLearnerTest, TakesOneStepForABatchThatGoesThroughInSlices) {
  // The mean gradient is the same with every row five times over, which makes several slices.
  const TrainingSet once = Curved(50, 3);
  TrainingSet five_times{once.features, once.outputs};
  for (int copy = 0; copy < 5; ++copy) five_times.Add(once.x, once.y);
  const LearnerChoice choice = Small("cnn-lstm", "units=4 batch=1000");

  EXPECT_THAT(Predict(choice, five_times, {0.1, 0.2, 0.3}),
              Agrees(Predict(choice, once, {0.1, 0.2, 0.3}), 1e-5));
}

TEST(SequenceLearnerTest, FitsTheSameModelAgainAndAtAnyVectorWidth) {
  for (const std::string name : {"rtcnet", "rtcnet form=deep", "cnn-lstm", "transformer-cnn"}) {
    const auto fitted = [&] {
      return Must(Fit(Choose(name + " epochs=2"), Curved(21, 9))).SerializeAsString();
    };
    const std::string first = fitted();
    const int64_t own = simd::InstructionSet();

    OnEachInstructionSet([&] {
      // Plain C++ has no fused multiply-add.
      if (simd::InstructionSet() == HWY_BASELINE_SCALAR && own != HWY_BASELINE_SCALAR) return;
      EXPECT_TRUE(fitted() == first) << name;
    });
  }
}

TEST(SequenceLearnerTest, ServesThreadsAtOnce) {
  const TrainingSet set = Curved(50, 5);
  const Stage stage = Must(Stage::Load(Must(Fit(Choose("rtcnet epochs=1"), set))));
  const auto answer = [&](std::vector<double>& answers) {
    for (size_t i = 0; i < set.size(); ++i) answers.push_back(stage.Predict(set.FeaturesOf(i)));
  };
  std::vector<double> alone;
  answer(alone);
  std::vector<std::vector<double>> together(4);

  std::vector<std::jthread> threads;
  threads.reserve(together.size());
  for (std::vector<double>& answers : together) threads.emplace_back(answer, std::ref(answers));
  threads.clear();

  EXPECT_THAT(together, testing::Each(alone));
}

TEST(SequenceLearnerTest, RefusesOptionsThatDoNotApply) {
  const auto make = [](const std::string& text) { return MakeLearner(Choose(text)).status(); };

  EXPECT_THAT(make("rtcnet dropout=0.2"), IsRefused("only with form=deep"));
  EXPECT_THAT(make("rtcnet blocks=1"), IsRefused("option blocks"));
  EXPECT_THAT(make("rtcnet without=rnn units=8"), IsRefused("option units"));
  EXPECT_THAT(make("rtcnet without=attention heads=2"), IsRefused("option heads"));
  EXPECT_THAT(make("rtcnet without=convolution filters=8"), IsRefused("option filters"));
  EXPECT_THAT(make("rtcnet prune_epochs=5"), IsRefused("only with prune"));
  EXPECT_THAT(make("rtcnet prune=1"), IsRefused("from 0 to 0.99"));
  EXPECT_THAT(make("cnn-lstm heads=2"), IsRefused("has no option"));
  EXPECT_THAT(make("transformer-cnn without=rnn"), IsRefused("has no option"));
}

TEST(SequenceLearnerTest, RefusesANetworkThatIsTooLarge) {
  EXPECT_THAT(Fit(Choose("rtcnet"), Curved(2, 513)), IsRefused("Use fewer inputs"));
  EXPECT_THAT(Fit(Choose("rtcnet filters=512 heads=16 key_size=256"), Curved(2, 2)),
              IsRefused("weights; the limit"));
  EXPECT_THAT(Fit(Choose("transformer-cnn heads=16 key_size=1"), Curved(2, 512)),
              IsRefused("values for each row"));
  EXPECT_THAT(Fit(Choose("cnn-lstm filters=512 units=512"), Curved(2, 512)),
              IsRefused("multiplications for each row"));
}

TEST(SequenceLearnerTest, FitsTheWidestTableAtTheDefaultSizes) {
  for (const std::string name : {"rtcnet", "rtcnet form=deep", "cnn-lstm", "transformer-cnn"}) {
    EXPECT_THAT(Fit(Choose(name + " epochs=1 learning_rate=1e-6"), Curved(1, 512)), IsOk()) << name;
  }
}

TEST(SequenceLearnerTest, RefusesADivergedFit) {
  EXPECT_THAT(Fit(Choose("rtcnet epochs=1 learning_rate=1"), Curved(32, 14)),
              IsRefused("lower its learning_rate"));
}

class StoredSequenceTest : public testing::Test {
 protected:
  // 86 weights in the body, so that the mask has spare bits.
  static artifact::Stage Fitted(const std::string& options) {
    return Must(Fit(Choose("rtcnet filters=2 units=2 heads=1 key_size=3 dense=5 " + options),
                    Curved(8, 3)));
  }

  // Loads a copy of `stage` after a change.
  static void ExpectRefused(artifact::Stage stage, const std::string& message,
                            const std::function<void(SequenceBody&, artifact::Layer&)>& change) {
    artifact::SequenceNetwork& network = *stage.mutable_predictors(0)->mutable_sequence();
    change(*network.mutable_body(), *network.mutable_output());
    EXPECT_THAT(Stage::Load(stage).status(),
                StatusIs(absl::StatusCode::kDataLoss, HasSubstr(message)));
  }

  const artifact::Stage whole_ = Fitted("epochs=2");
  const artifact::Stage pruned_ = Fitted("epochs=2 prune=0.5");
};

TEST_F(StoredSequenceTest, RefusesAnUnknownForm) {
  ExpectRefused(whole_, "form", [](auto& body, auto&) { body.set_form(SequenceBody::Form{4}); });
  ExpectRefused(whole_, "form",
                [](auto& body, auto&) { body.set_without(SequenceBody::Branch{4}); });
  ExpectRefused(whole_, "form", [](auto& body, auto&) {
    body.set_form(SequenceBody::FORM_CNN_LSTM);
    body.set_without(SequenceBody::BRANCH_RNN);
  });
}

TEST_F(StoredSequenceTest, RefusesSizesOutOfRange) {
  ExpectRefused(whole_, "filters", [](auto& body, auto&) { body.Clear(); });
  ExpectRefused(whole_, "heads", [](auto& body, auto&) { body.set_heads(17); });
  ExpectRefused(whole_, "units", [](auto& body, auto&) { body.set_units(0xffffffff); });
  ExpectRefused(whole_, "blocks", [](auto& body, auto&) { body.set_blocks(1); });
  ExpectRefused(whole_, "size is out of range", [](auto& body, auto&) {
    body.set_filters(512);
    body.set_heads(16);
    body.set_key_size(256);
  });
}

TEST_F(StoredSequenceTest, RefusesWeightsThatDoNotFit) {
  for (const artifact::Stage& stage : {whole_, pruned_}) {
    ExpectRefused(stage, "do not fit", [](auto& body, auto&) { body.set_units(3); });
    ExpectRefused(stage, "do not fit", [](auto& body, auto&) { body.add_weights(1); });
    ExpectRefused(stage, "do not fit",
                  [](auto& body, auto&) { body.mutable_weights()->RemoveLast(); });
    ExpectRefused(stage, "do not fit", [](auto& body, auto&) { *body.mutable_kept() += '\0'; });
    ExpectRefused(stage, "not finite", [](auto& body, auto&) { body.set_weights(3, NAN); });
  }
  ExpectRefused(pruned_, "do not fit", [](auto& body, auto&) {
    body.mutable_kept()->back() |= '\x80';
    body.add_weights(1);
  });
}

TEST_F(StoredSequenceTest, RefusesADamagedOutputLayer) {
  ExpectRefused(whole_, "last layer", [](auto&, auto& last) { last.add_weights(1); });
  ExpectRefused(whole_, "last layer", [](auto&, auto& last) { last.clear_biases(); });
  ExpectRefused(whole_, "last layer",
                [](auto&, auto& last) { last.set_activation(artifact::Layer::ACTIVATION_TANH); });
  ExpectRefused(whole_, "not finite", [](auto&, auto& last) { last.set_biases(0, INFINITY); });
}

class RtcnetReferenceTest : public ReferenceTest {};

TEST_F(RtcnetReferenceTest, PredictsAFieldsOrganicCarbon) {
  // The columns are the fold, SOC, two other targets, 17 inputs and two coordinates.
  const std::vector<std::string> lines =
      absl::StrSplit(Contents(ReferencePath("soil/limesoda/BB.250.csv")), absl::ByAnyChar("\r\n"),
                     absl::SkipEmpty());
  const std::vector<std::string> header = absl::StrSplit(lines.front(), ',');
  ASSERT_EQ(header.size(), 23);
  ASSERT_EQ(header[1], "SOC_target");
  std::vector<double> actual;
  std::vector<double> predicted;

  for (int fold = 1; fold <= 10; ++fold) {
    TrainingSet seen{{header.begin() + 4, header.end() - 2}, {header[1]}};
    TrainingSet unseen = seen;
    for (const std::string& line : std::span(lines).subspan(1)) {
      std::vector<double> cells;
      for (const auto cell : absl::StrSplit(line, ','))
        cells.push_back(std::stod(std::string(cell)));
      (cells[0] == fold ? unseen : seen).Add(std::span(cells).subspan(4, 17), cells[1]);
    }
    const Stage stage = Must(Stage::Load(Must(Fit({"rtcnet"}, seen))));
    for (size_t row = 0; row < unseen.size(); ++row) {
      actual.push_back(unseen.y[row]);
      predicted.push_back(stage.Predict(unseen.FeaturesOf(row)));
    }
  }

  ASSERT_EQ(actual.size(), 250);
  std::cout << Format("figure: rtcnet, SOC on BB.250, held-out R2 %.3f\n", R2(actual, predicted));
  EXPECT_GE(R2(actual, predicted), 0.80);
}

}  // namespace
}  // namespace furrow
