#include "rollout_fixture.h"

namespace furrow {

INSTANTIATE_TEST_SUITE_P(Stores, RolloutTest, kBothStores, StoreKind);
INSTANTIATE_TEST_SUITE_P(Stores, SqliteRolloutTest, testing::Values("sqlite"), StoreKind);

namespace {

using absl::StatusCode;
using testing::HasSubstr;

TEST_P(RolloutTest, AShadowBecomesACanaryAndKeepsItsCounts) {
  PublishPair(1);
  EXPECT_EQ(Must(Start("model: 'farm@2'")).mode(), "shadow");
  EXPECT_EQ(LatestChange().action(), "shadow");
  EXPECT_EQ(one_.VersionFor("t1"), 1);

  const v1::Rollout canary = Must(Start("model: 'farm@2' percent: 100"));
  EXPECT_EQ(canary.mode(), "canary");
  EXPECT_EQ(canary.serving().answered_calls(), 1);
  EXPECT_EQ(LatestChange().note(), "100% of calls, by machine");
  EXPECT_EQ(one_.VersionFor("t1"), 2);
}

TEST_P(RolloutTest, StoppingLeavesTheAliasAndMayBeRepeated) {
  PublishPair(1);
  Must(Start("model: 'farm@2' percent: 100"));
  const auto other = Another();
  EXPECT_EQ(other->VersionFor("t1"), 2);

  for (int call = 0; call < 2; ++call) {
    EXPECT_EQ(Must(one_.Call(&Models::StopRollout, "name: 'farm'")).state(), "stopped");
  }
  EXPECT_EQ(one_.VersionFor("t1"), 1);
  Await("the other replica", [&] { return other->VersionFor("t1") == 1; });
  EXPECT_EQ(Must(one_.Call(&Models::ListChanges, "")).changes(1).action(), "canary");
}

TEST_P(RolloutTest, AReplicaThatServesTheModelJoinsALaterRollout) {
  PublishPair(1);
  const auto other = Another();
  EXPECT_EQ(other->VersionFor("t1"), 1);
  Must(Start("model: 'farm@2' percent: 100"));
  Await("the other replica", [&] { return other->VersionFor("t1") == 2; });
}

TEST_P(RolloutTest, MovingTheAliasEndsIt) {
  PublishPair(1);
  Publish(FuelModel(1, 3));
  Must(Start("model: 'farm@2' percent: 100"));
  Must(one_.Call(&Models::PromoteModel, "model: 'farm@3' alias: 'next' force: true"));
  EXPECT_EQ(one_.Rollout().state(), "running");

  Must(one_.Call(&Models::PromoteModel, "model: 'farm@2' force: true"));
  EXPECT_EQ(one_.Rollout().state(), "promoted");
  EXPECT_EQ(Must(Start("model: 'farm@next' percent: 100")).serving().version(), 2);
  EXPECT_EQ(one_.VersionFor("t1"), 3);

  Must(one_.Call(&Models::RollBackModel, "name: 'farm'"));
  EXPECT_EQ(one_.Rollout().state(), "superseded");
  EXPECT_EQ(one_.VersionFor("t1"), 1);
}

TEST_P(SqliteRolloutTest, AVersionOnTrialIsNeitherDeletedNorDisplaced) {
  PublishPair(1);
  Publish(FuelModel(1, 3));
  Must(Start("model: 'farm@2'"));
  EXPECT_THAT(one_.Call(&Models::DeleteModel, "model: 'farm@2'"),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("stop its rollout")));
  EXPECT_THAT(Start("model: 'farm@3'"),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("farm@2 is on trial")));
}

TEST_P(SqliteRolloutTest, ABadRequestNamesItsFault) {
  PublishPair(1);
  for (const auto& [request, fault] : std::vector<std::pair<std::string, std::string>>{
           {"model: 'farm'", "as in farm@2"},
           {"model: 'farm@9'", "no version 9"},
           {"model: 'farm@2' alias: 'next'", "no farm@next"},
           {"model: 'fuel@1'", "read-only"},
           {"model: 'farm@2' mode: 'canary'", "percent"},
           {"model: 'farm@2' mode: 'shadow' percent: 5", "answers no call"},
           {"model: 'farm@2' mode: 'blue'", "shadow or canary"},
           {"model: 'farm@2' percent: 0", "above 0"},
           {"model: 'farm@2' percent: 101", "up to 100"},
           {"model: 'farm@2' percent: nan", "up to 100"},
           {"model: 'farm@2' sticky_by: 'field'", "machine, site or caller"}}) {
    EXPECT_THAT(std::string(Start(request).status().message()), HasSubstr(fault)) << request;
  }
  EXPECT_THAT(one_.Call(&Models::GetRollout, "name: 'farm'"),
              StatusIs(StatusCode::kNotFound, HasSubstr("no rollout")));
}

TEST_P(SqliteRolloutTest, ACanaryMustGiveEveryResultThatCallersGet) {
  std::vector<Line> rows = PlaneRows(60);
  for (Line& row : rows) row["z"] = 2 * std::get<double>(row["y"]);
  Publish(Must(TrainOn({.task = "table", .targets = {"y", "z"}}, rows)), "plane", "table");
  Publish(Must(TrainOn({.task = "table", .targets = {"y"}}, PlaneRows(60))), "plane", "table");
  EXPECT_THAT(Start("model: 'plane@2' percent: 5"),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("does not predict z")));
  EXPECT_THAT(Start("model: 'plane@2'"), IsOk());
}

}  // namespace
}  // namespace furrow
