#include "contract.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_P(StoreTest, OnlyANamesFirstVersionServesAndNoNumberIsUsedTwice) {
  EXPECT_EQ(Import("north"), 1);
  EXPECT_EQ(Import("north"), 2);
  EXPECT_THAT(Stack("north"), ElementsAre(1));

  ASSERT_THAT(store_->aliases.Remove("north", "default", "ann"), IsOk());
  ASSERT_THAT(store_->versions.Delete("north", 1, "ann"), IsOk());
  ASSERT_THAT(store_->versions.Delete("north", 2, "ann"), IsOk());
  EXPECT_EQ(CountRows(*store_, "furrow_blobs"), 0);
  EXPECT_EQ(Import("north"), 3);
  EXPECT_THAT(Stack("north"), ElementsAre(3));
}

TEST_P(StoreTest, ReplicasThatImportAtOnceGetANumberEach) {
  Race(4, [](Store& store, int /*replica*/) {
    for (int i = 0; i < 5; ++i) {
      EXPECT_THAT(store.versions.Import(Must(store.versions.Stage({"north", "fuel"}, "", ""))),
                  IsOk());
    }
  });

  EXPECT_EQ(Must(store_->versions.Highest("north")), 20);
  EXPECT_EQ(CountRows(*store_, "furrow_versions"), 20);
}

TEST_P(StoreTest, AnImportIsIdempotentAndANameKeepsItsTask) {
  const auto import = [&](const char* task, const char* file) {
    return store_->versions.Import(Must(
        store_->versions.Stage({.name = "north", .task = task, .request_id = task}, file, "")));
  };

  EXPECT_EQ(Must(import("fuel", "a")), 1);
  EXPECT_EQ(Must(import("fuel", "a")), 1);
  EXPECT_THAT(import("fuel", "b"), StatusIs(StatusCode::kAlreadyExists, HasSubstr("north@1")));
  EXPECT_THAT(import("table", "a"), StatusIs(StatusCode::kFailedPrecondition, HasSubstr("fuel")));
  EXPECT_EQ(CountRows(*store_, "furrow_blobs"), 2);
}

TEST_P(StoreTest, RollbacksRetraceThePromotionsAndSkipDeletedVersions) {
  for (int i = 0; i < 4; ++i) Import("north");
  for (const auto& [from, to] : {std::pair{1U, 3U}, {3U, 2U}, {2U, 3U}, {3U, 4U}}) {
    ASSERT_THAT(store_->aliases.Promote({.name = "north", .from = from, .to = to}), IsOk());
  }
  ASSERT_THAT(store_->versions.Delete("north", 2, "ann"), IsOk());
  EXPECT_THAT(Stack("north"), ElementsAre(4, 3, 1));

  EXPECT_THAT(store_->aliases.RollBack({.name = "north", .from = 4, .to = 3}), IsOk());
  EXPECT_THAT(store_->aliases.RollBack({.name = "north", .from = 3, .to = 1}), IsOk());
  EXPECT_THAT(Stack("north"), ElementsAre(1));
}

TEST_P(StoreTest, AnAliasMovesOnlyFromWhereItsCallerSawItToAVersionThatExists) {
  for (int i = 0; i < 3; ++i) Import("north");
  ASSERT_THAT(store_->aliases.Promote({.name = "north", .from = 1, .to = 2}), IsOk());

  const auto aborted = StatusIs(StatusCode::kAborted, _);
  EXPECT_THAT(store_->aliases.Promote({.name = "north", .from = 1, .to = 3}), aborted);
  EXPECT_THAT(store_->aliases.RollBack({.name = "north", .from = 3, .to = 1}), aborted);
  EXPECT_THAT(store_->aliases.Promote({.name = "north", .from = 2, .to = 9}),
              StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(Stack("north"), ElementsAre(2, 1));
}

TEST_P(StoreTest, AVersionWithAnyAliasCannotBeDeleted) {
  Import("north");
  Import("north");
  ASSERT_THAT(store_->aliases.Promote({.name = "north", .alias = "canary", .to = 2}), IsOk());

  EXPECT_THAT(store_->versions.Delete("north", 2, "ann"),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("alias canary")));
  EXPECT_THAT(store_->versions.Delete("north", 7, "ann"), StatusIs(StatusCode::kNotFound, _));
  EXPECT_EQ(Must(store_->aliases.Between("a", "z"))["north"],
            (Aliases{{"canary", {2}}, {"default", {1}}}));
}

TEST_P(StoreTest, ListsVersionsInTheOrderOfTheirBytes) {
  for (const char* name : {"ab", "a.z", "aa", "a-z", "aa"}) Import(name);
  std::vector<std::string> listed;
  for (const VersionRecord& one : Must(store_->versions.List("a-z", 1, 3, kAnyOwner))) {
    listed.push_back(Format("%s@%d", one.name, one.number));
  }

  EXPECT_THAT(listed, ElementsAre("a.z@1", "aa@1", "aa@2"));
}

TEST_P(StoreTest, RecordsWhoChangedWhat) {
  Import("north");
  Import("south");
  Import("north");
  ASSERT_THAT(store_->aliases.Promote({"north", "default", 1, 2, "bo"}), IsOk());
  ASSERT_THAT(store_->aliases.RollBack({"north", "default", 2, 1, "cy"}), IsOk());
  ASSERT_THAT(store_->versions.Delete("north", 2, "di"), IsOk());
  std::vector<std::string> record;
  for (const Change& one : Must(store_->changes.List("north", kLatest, 10, kAnyOwner))) {
    record.push_back(Format("%s %s %d>%d", one.actor, one.action, one.previous_number, one.number));
    EXPECT_NEAR(one.time_ms / 1000.0, time(nullptr), 3600);
  }

  EXPECT_THAT(record, ElementsAre("di delete 0>2", "cy rollback 2>1", "bo promote 1>2",
                                  "ann import 0>2", "ann promote 0>1", "ann import 0>1"));
}

}  // namespace
}  // namespace furrow
