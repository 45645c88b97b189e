#include <set>

#include "inference/inference.pb.h"
#include "rollout_fixture.h"

namespace furrow {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsSupersetOf;

std::set<int> MachinesOnCanary(const TrialReplica& replica, int machines) {
  std::set<int> taken;
  for (int machine = 0; machine < machines; ++machine) {
    if (replica.VersionFor(Format("t%d", machine)) == 2) taken.insert(machine);
  }
  return taken;
}

v1::Rollout OnceCompared(const TrialReplica& replica, const std::string& name,
                         const std::function<void()>& call) {
  v1::Rollout rollout;
  Await("a comparison", [&] {
    call();
    return (rollout = replica.Rollout(name)).compared_calls() > 0;
  });
  return rollout;
}

TEST_P(SqliteRolloutTest, ACanaryHasTheSameMachinesOnEveryReplicaAndKeepsThemAsItGrows) {
  PublishPair(1);
  Must(Start("model: 'farm@2' percent: 20"));
  const std::set<int> first = MachinesOnCanary(one_, 500);
  EXPECT_NEAR(first.size(), 100, 30);
  EXPECT_EQ(MachinesOnCanary(*Another(), 500), first);
  EXPECT_EQ(one_.LogJob(Format("t%d", *first.begin()), 1).model().version(), 2);

  Must(Start("model: 'farm@2' percent: 50"));
  const std::set<int> more = MachinesOnCanary(one_, 500);
  EXPECT_NEAR(more.size(), 250, 40);
  EXPECT_THAT(more, IsSupersetOf(first));
}

TEST_P(SqliteRolloutTest, ACanaryCanStickByCaller) {
  PublishPair(1);
  Must(Start("model: 'farm@2' percent: 50 sticky_by: 'caller'"));
  std::set<uint32_t> versions;
  for (int caller = 0; caller < 20; ++caller) {
    const std::string actor = Format("erp%d", caller);
    const uint32_t version = one_.VersionFor("t0", "farm", actor);
    versions.insert(version);
    for (const char* machine : {"t1", "t2", "t3"}) {
      EXPECT_EQ(one_.VersionFor(machine, "farm", actor), version);
    }
  }
  EXPECT_THAT(versions, ElementsAre(1, 2));
}

TEST_P(SqliteRolloutTest, ACallThatNamesAVersionOrAnotherAliasTakesNoPart) {
  PublishPair(1);
  Must(one_.Call(&Models::PromoteModel, "model: 'farm@1' alias: 'stable'"));
  Must(Start("model: 'farm@2' percent: 100"));
  EXPECT_EQ(one_.VersionFor("t1", "farm@1"), 1);
  EXPECT_EQ(one_.VersionFor("t1", "farm@stable"), 1);
  EXPECT_EQ(one_.VersionFor("t1", "farm@default"), 2);
  EXPECT_EQ(one_.Rollout().serving().answered_calls(), 0);
}

TEST_P(SqliteRolloutTest, TheOpenInferenceProtocolNamesTheCanary) {
  PublishPair(1);
  Must(Start("model: 'farm@2' percent: 100"));
  Gate& gate = one_.server->gate();
  const Method& infer = *std::ranges::find(
      gate.methods(), "ModelInfer", [](const Method& method) { return method.descriptor->name(); });
  const auto request = Parse<inference::ModelInferRequest>(R"(
    model_name: "farm"
    inputs { name: "total_time_s" datatype: "FP64" shape: 1 contents { fp64_contents: 900 } })");
  Call call;
  inference::ModelInferResponse reply;
  ASSERT_TRUE(reply.ParseFromString(Must(gate.Serve(infer, call, request.SerializeAsString()))));
  EXPECT_EQ(reply.model_version(), "2");
}

TEST_P(RolloutTest, AShadowAnswersNobodyAndShowsHowFarItDiffers) {
  PublishPair(1.3);
  const auto liters = [&](const char* ref) {
    const std::string request = Format("model: '%s' rows { total_time_s: 900 }", ref);
    return Must(one_.Call(&Predictions::PredictFuel, request)).results(0).fuel_l().value();
  };
  const double serving = liters("farm@1");
  Must(Start("model: 'farm@2'"));
  const v1::Rollout rollout =
      OnceCompared(one_, "farm", [&] { EXPECT_EQ(liters("farm"), serving); });

  const auto fuel =
      std::ranges::find(rollout.differences(), "fuel_l", &v1::ResultDifference::result);
  ASSERT_NE(fuel, rollout.differences().end());
  EXPECT_THAT(fuel->mean(), DoubleNear(liters("farm@2") - serving, 1e-9));
  EXPECT_THAT(fuel->serving_mean_absolute(), DoubleNear(serving, 1e-9));
  EXPECT_EQ(rollout.candidate().answered_calls(), 0);
  EXPECT_TRUE(rollout.candidate().has_latency_p99_s());
}

TEST_P(SqliteRolloutTest, ACanaryThatRefusesFailsNoCallAndIsWithdrawn) {
  const std::vector<Line> rows = PlaneRows(60);
  Publish(Must(TrainOn({.task = "table", .targets = {"y"}, .ignore = {"b", "soil"}}, rows)),
          "plane", "table");
  Publish(Must(TrainOn({.task = "table", .targets = {"y"}}, rows)), "plane", "table");
  Must(Start("model: 'plane@2' percent: 100"));

  Await("the withdrawal", [&] {
    const auto reply = Must(one_.Call(&Predictions::PredictTable,
                                      "model: 'plane' columns { name: 'a' numbers: [0.5] }"));
    EXPECT_EQ(reply.model().version(), 1);
    return one_.Rollout("plane").state() == "withdrawn";
  });
  EXPECT_GT(one_.Rollout("plane").fallback_calls(), 0);
  EXPECT_THAT(LatestChange().note(), testing::StartsWith("it refused"));
}

TEST_P(SqliteRolloutTest, AProbeReadingIsATruthOnceHoweverOftenItIsSent) {
  const std::string file =
      Must(Must(one_.server->registry().Resolve("soil-temperature"))->read_file());
  Publish(file, "soil", "soil-temperature");
  Publish(file, "soil", "soil-temperature");
  EXPECT_EQ(Must(Start("model: 'soil@2'")).sticky_by(), "site");
  std::string request = "model: 'soil' rows { id: 'east' latitude: 42 ";
  for (int day = 1; day <= 20; ++day) {
    request += Format("days { date: '2024-04-%02d' air_temp_min_c: 4 air_temp_max_c: 16 %s }", day,
                      day == 20 ? "soil_temp_10cm_c: 10" : "");
  }
  Await("three comparisons", [&] {
    Must(one_.Call(&Predictions::PredictSoilTemperature, request + "}"));
    return one_.Rollout("soil").compared_calls() >= 3;
  });
  const v1::Rollout rollout = one_.Rollout("soil");
  ASSERT_EQ(rollout.candidate().scores_size(), 1);
  EXPECT_EQ(rollout.candidate().scores(0).target(), "soil_temp_10cm_c");
  EXPECT_EQ(rollout.candidate().scores(0).truths(), 1);
}

TEST(TrialTest, ShedsWhatItHasNoRoomForAndGivesTheRoomBack) {
  std::atomic<size_t> queued_lines = 0;
  {
    const auto version = std::make_shared<Version>(Must(NewVersion("farm", FuelModel(1))));
    Trial trial({.name = "farm"}, queued_lines);
    trial.Load(version, version);
    int copies = 0;
    for (int call = 0; call < 100; ++call) {
      trial.OfferCall(1000, [&] {
        ++copies;
        return TrialQuery();
      });
    }
    EXPECT_EQ(copies, 10);
    EXPECT_EQ(trial.Take().value_or(TrialFindings()).calls.shed_calls(), 90);
  }
  EXPECT_EQ(queued_lines, 0);
}

}  // namespace
}  // namespace furrow
