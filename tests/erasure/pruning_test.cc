#include "erasure_fixture.h"

namespace furrow {
namespace {

constexpr int64_t kMonthMs = 31 * tables::kDayMs;

TEST_P(ErasureTest, PruningTakesOldFinishedJobsAndKeepsTheCountsRight) {
  ASSERT_THAT(Upload("north.rows", "one"), IsOk());
  ASSERT_THAT(Upload("north.gone", "two"), IsOk());
  const auto ended = [&](const std::string& dataset) {
    return Must(store_.jobs.Cancel(QueueJob("north", "north.table", dataset).id, "ann")).id;
  };
  const auto bytes = [&] {
    return Must(store_.database.Query("SELECT stored_bytes FROM furrow_owners", {})).at(0).Int(0);
  };
  ended("north.gone");
  ASSERT_THAT(store_.datasets.Delete("north.gone"), IsOk());
  const std::string followed = ended("north.rows");
  Insert("furrow_retraining", {{"last_job_id", Format("'%s'", followed)}});
  const std::string queued = QueueJob("north", "north.table", "north.rows").id;
  const std::string ended_lately = ended("north.rows");
  const int64_t bytes_of_kept = bytes();
  ended("north.rows");
  Sql(Format("UPDATE furrow_jobs SET create_ms = create_ms - %d", kMonthMs));
  Sql(Format("UPDATE furrow_jobs SET end_ms = create_ms WHERE end_ms > 0 AND id <> '%s'",
             ended_lately));

  for (const int days : {0, 32}) EXPECT_THAT(TendStore(store_, days), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_jobs"), 5);
  EXPECT_THAT(TendStore(store_, 30), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_jobs"), 3);
  for (const std::string& id : {followed, queued, ended_lately})
    EXPECT_THAT(store_.jobs.Get(id), IsOk());
  EXPECT_EQ(bytes(), bytes_of_kept);
}

TEST_P(ErasureTest, PruningKeepsTheLatestLineAndAReplicaThatIsBehindCatchesUp) {
  Must(Import("north.fuel"));
  Must(Import("north.fuel"));
  const Registry replica(store_);
  ASSERT_THAT(replica.stored().Follow(), IsOk());
  ASSERT_EQ(Must(replica.Resolve("north.fuel"))->number, 1);
  ASSERT_THAT(store_.aliases.Promote({.name = "north.fuel", .from = 1, .to = 2}), IsOk());
  Must(Import("south.fuel"));

  Sql(Format("UPDATE furrow_changes SET time_ms = time_ms - %d WHERE id <= 4", kMonthMs));
  EXPECT_THAT(TendStore(store_, 30), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_changes"), 2);
  Sql(Format("UPDATE furrow_changes SET time_ms = time_ms - %d", kMonthMs));
  EXPECT_THAT(TendStore(store_, 30), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_changes"), 1);

  ASSERT_THAT(replica.stored().Follow(), IsOk());
  EXPECT_EQ(Must(replica.Resolve("north.fuel"))->number, 2);
  EXPECT_EQ(Must(replica.List("north", 0, 10, "north")).size(), 2);
  EXPECT_THAT(store_.aliases.RollBack({.name = "north.fuel", .from = 2, .to = 1}), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_changes WHERE id = 7"), 1);
}

TEST_P(SqliteErasureTest, AReplicaPrunesAndResumesErasuresByItself) {
  Must(Import("south.fuel"));
  Must(Import("north.fuel"));
  BeginErasingNorth();
  Sql("UPDATE furrow_changes SET time_ms = 1");
  Sql("UPDATE furrow_erasures SET create_ms = 1");

  const auto replica = Must(Server::Start(
      {.listen = Address{"127.0.0.1", 0}, .store = place_.location(), .keep_history_days = 30}));
  replica->Open();
  Await("the old lines to go",
        [&] { return CountRows(store_, "furrow_changes WHERE time_ms = 1") == 0; });
  EXPECT_EQ(CountRows(store_, "furrow_versions"), 1);
}

TEST_P(SqliteErasureTest, TendingMakesNoStore) {
  EXPECT_THAT(TendStore(store_, 30), IsOk());
  EXPECT_FALSE(std::filesystem::exists(place_.location()));
}

}  // namespace
}  // namespace furrow
