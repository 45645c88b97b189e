#include <zlib.h>

#include "engine/builtin/builtin.h"
#include "engine/model/artifact_file.h"
#include "engine/stats/random.h"
#include "furrow/artifact/artifact.pb.h"
#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

std::string FuelFile() { return Must(TrainOn({.task = "fuel"}, SteadyJobs(10))); }

// Edits the payload, and makes a valid envelope around it.
absl::Status LoadEdited(const std::function<void(artifact::Artifact&)>& edit) {
  artifact::Artifact stored;
  EXPECT_THAT(DecodeArtifact(FuelFile(), &stored), IsOk());
  edit(stored);
  return Model::Load(EncodeArtifact(stored)).status();
}

TEST(ArtifactTest, RefusesEveryTruncationAndEveryFlippedByte) {
  const std::string file = FuelFile();
  ASSERT_THAT(Model::Load(file), IsOk());
  for (size_t at = 0; at < file.size(); ++at) {
    std::string flipped = file;
    flipped[at] ^= 1;

    ASSERT_THAT(Model::Load(file.substr(0, at)),
                StatusIs(StatusCode::kDataLoss, HasSubstr("truncated")));
    ASSERT_FALSE(Model::Load(flipped).ok()) << at;
  }
}

TEST(ArtifactTest, SaysWhenAFileIsNewerOrNoModel) {
  std::string newer = FuelFile();
  newer[8] = 4;

  EXPECT_THAT(Model::Load(newer),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("format version 4")));
  EXPECT_THAT(LoadEdited([](auto& stored) { stored.set_feature_set("fuel/99"); }),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("no feature set \"fuel/99\"")));
  EXPECT_THAT(Model::Load("id,fuel_l\n"),
              StatusIs(StatusCode::kDataLoss, HasSubstr("not a Furrow model")));
}

TEST(ArtifactTest, RefusesAModelThatDoesNotReplayItsExamples) {
  const auto drift = [](artifact::Artifact& stored) {
    auto* linear =
        stored.mutable_parameters()->mutable_stages(0)->mutable_predictors(0)->mutable_linear();
    linear->set_weights(0, linear->weights(0) * 1.01);
  };

  EXPECT_THAT(LoadEdited(drift), StatusIs(StatusCode::kDataLoss, HasSubstr("stored examples")));
  EXPECT_THAT(LoadEdited([](auto& stored) { stored.clear_examples(); }),
              StatusIs(StatusCode::kDataLoss, HasSubstr("no examples")));
}

TEST(ArtifactTest, RefusesStagesThatItsTaskCannotWire) {
  EXPECT_THAT(LoadEdited([](auto& stored) { stored.mutable_parameters()->clear_stages(); }),
              StatusIs(StatusCode::kDataLoss, HasSubstr("is missing")));
  EXPECT_THAT(LoadEdited([](auto& stored) {
                stored.mutable_parameters()->mutable_stages(0)->set_features(0, "x");
              }),
              StatusIs(StatusCode::kDataLoss, HasSubstr("does not match")));
}

TEST(ArtifactTest, RefusesAWidthForAConditionThatItsTaskLacks) {
  for (const std::string key : {"total time", "30d_history", ""}) {
    const auto refused = StatusIs(StatusCode::kDataLoss, HasSubstr("condition \"" + key + "\""));

    EXPECT_THAT(
        LoadEdited([&](auto& stored) { stored.mutable_calibrations(0)->set_condition(key); }),
        refused);
    EXPECT_THAT(LoadEdited([&](auto& stored) {
                  stored.mutable_base()->add_calibrations()->set_condition(key);
                }),
                refused);
  }
}

TEST(ArtifactTest, StoresKeysAndReportsLabels) {
  artifact::Artifact stored;
  ASSERT_THAT(DecodeArtifact(BuiltinFileOf("soil-temperature"), &stored), IsOk());

  EXPECT_THAT(stored.calibrations(),
              testing::Contains(
                  testing::Property(&artifact::Calibration::condition, "365d_history+no_rain")));
  EXPECT_THAT(stored.evaluation().scores(),
              testing::Contains(
                  testing::Property(&artifact::Score::condition, "a year of history, no rain")));
}

// The key that a file of format 2 gets for a width that it stored under `label`.
std::string KeyOfOldLabel(const std::string& label) {
  artifact::Artifact stored;
  stored.add_calibrations()->set_condition(label);
  const std::string payload = stored.SerializeAsString();
  const std::array<uint32_t, 3> header = {
      2, static_cast<uint32_t>(payload.size()),
      static_cast<uint32_t>(
          crc32_z(0, reinterpret_cast<const Bytef*>(payload.data()), payload.size()))};
  std::string file = "FURROW\r\n";
  file.append(reinterpret_cast<const char*>(header.data()), sizeof(header)).append(payload);
  EXPECT_THAT(DecodeArtifact(file, &stored), IsOk());
  return stored.calibrations(0).condition();
}

// Labels are still worded as releases stored them. Before rewording one, list its old words here.
TEST(ArtifactTest, GivesEveryOldLabelItsOwnConditionsKey) {
  for (const char* name : {"traction", "fuel", "soil-temperature", "soil-properties", "table"}) {
    for (const Task* task : FeatureSetsOf(name)) {
      for (const Condition& condition : task->Conditions()) {
        if (condition.key.starts_with("bare")) continue;  // new in format 3
        EXPECT_EQ(KeyOfOldLabel(condition.label), condition.key);
      }
    }
  }
}

// Behind a valid checksum, as a faulty writer would leave them.
TEST(ArtifactPropertyTest, DamagedPayloadsLoadSoundlyOrAreRefused) {
  Random random(51);
  artifact::Artifact stored;
  ASSERT_THAT(
      DecodeArtifact(Must(TrainOn({.task = "table", .targets = {"y"}}, PlaneRows(20))), &stored),
      IsOk());
  const std::string payload = stored.SerializeAsString();
  const google::protobuf::LogSilencer silencer;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = payload;
    damaged[random.Below(damaged.size())] = static_cast<char>(random.Below(256));
    if (!stored.ParseFromString(damaged)) continue;
    if (const auto model = Model::Load(EncodeArtifact(stored)); model.ok()) {
      ASSERT_TRUE(IsSound(**model, Ask(**model, PlaneRows(1)[0]).results())) << trial;
    }
  }
}

// What users have stored must open in every later release. These files are never regenerated.
TEST(ArtifactTest, OpensTheStoredFilesOfEveryFormatVersion) {
  size_t count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("tests/model/stored"))) {
    if (entry.path().extension() != kArtifactExtension) continue;
    EXPECT_THAT(Model::Load(Contents(entry.path())), IsOk()) << entry.path();
    ++count;
  }
  EXPECT_GE(count, 37);
}

// Made by 0.5.0 from simulated rows, whose own columns have since become inputs of the task.
TEST(ArtifactTest, AStoredModelKeepsItsOwnColumnsAndItsResults) {
  const auto stored = [](const std::string& name) {
    return Must(Model::Load(Contents(SourcePath("tests/model/stored/2/" + name + ".furrow"))));
  };
  const Reply pass = Ask(*stored("traction-own-columns"), {{"draft_kn", 20.0},
                                                           {"speed_km_per_h", 7.0},
                                                           {"width_m", 2.0},
                                                           {"tractor_mass_kg", 8000.0},
                                                           {"drive", "mfwd"},
                                                           {"rated_power_kw", 130.0},
                                                           {"front_tire", "420/85R28"},
                                                           {"rear_tire", "520/85R38"},
                                                           {"cone_index_kpa", 1000.0},
                                                           {"soil_condition", "wet"},
                                                           {"engine_speed_pct", 80.0}});
  const Reply sample = Ask(*stored("soil-properties-organic-matter"), {{"clay_pct", 20.0}});

  EXPECT_THAT(pass.warnings(), testing::IsEmpty());
  EXPECT_NEAR(pass["slip_pct"].value, 13.9161776, 1e-5);
  EXPECT_NEAR(pass["fuel_l_per_ha"].value, 18.6273557, 1e-5);
  EXPECT_NEAR(sample.results().values.extra.Get<Estimate>("organic_matter_pct")[0].value, 3.1030326,
              1e-5);
  EXPECT_FALSE(IsPresent(sample["soc_g_per_kg"]));
}

TEST(BuiltinTest, EachCarriesScoresLimitsAndCreditWithinTheSizeBudget) {
  size_t bytes = 0;
  std::vector<std::string_view> names;
  for (const BuiltinFile& file : BuiltinFiles()) {
    const artifact::Artifact& summary = Builtin(file.name).summary();
    EXPECT_GT(summary.evaluation().scores_size(), 0) << file.name;
    EXPECT_GT(summary.about().limits_size(), 0) << file.name;
    EXPECT_GT(summary.about().credits_size(), 0) << file.name;
    bytes += file.bytes.size();
    names.push_back(file.name);
  }

  EXPECT_LT(bytes, 6000000);
  EXPECT_THAT(names,
              testing::UnorderedElementsAre("traction", "fuel", "fuel-asabe", "soil-temperature",
                                            "soil-properties", "plow-force"));
}

}  // namespace
}  // namespace furrow
