#include "server/store/schema.h"

#include "contract.h"

namespace furrow {

INSTANTIATE_TEST_SUITE_P(Both, StoreTest, kBothStores, StoreKind);

namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

sql::Migrations Followed(std::vector<std::string> next) {
  sql::Migrations migrations = StoreMigrations();
  migrations.push_back(std::move(next));
  return migrations;
}

TEST_P(StoreTest, ReplicasThatStartAtOnceMigrateOnce) {
  Race(8, [](Store& store, int /*replica*/) { EXPECT_THAT(store.database.Prepare(), IsOk()); });
  EXPECT_EQ(CountRows(*store_, "furrow_schema"), StoreMigrations().size());

  Import("north");
  Race(8, [](Store& store, int /*replica*/) {
    sql::Database newer(store.database.backend(),
                        Followed({"CREATE TABLE furrow_next (a BIGINT)"}));
    EXPECT_THAT(newer.Prepare(), IsOk());
  });
  EXPECT_EQ(CountRows(*store_, "furrow_schema"), StoreMigrations().size() + 1);
  EXPECT_THAT(Stack("north"), ElementsAre(1));
}

TEST_P(StoreTest, AMigrationThatFailsLeavesTheOldSchema) {
  Import("north");
  sql::Database newer(store_->database.backend(), Followed({"DELETE FROM furrow_aliases", "OOPS"}));

  EXPECT_FALSE(newer.Prepare().ok());
  EXPECT_THAT(place_.Open()->database.Prepare(), IsOk());
  EXPECT_THAT(Stack("north"), ElementsAre(1));
}

TEST_P(StoreTest, ANewerSchemaIsRefusedEvenByAReplicaThatIsRunning) {
  const StagedVersion staged = Stage("north");
  ASSERT_THAT(sql::Database(store_->database.backend(), Followed({})).Prepare(), IsOk());
  const auto refused = StatusIs(StatusCode::kFailedPrecondition, HasSubstr("upgrade Furrow"));

  EXPECT_THAT(place_.Open()->database.Prepare(), refused);
  // Its caller should try another replica.
  EXPECT_THAT(store_->versions.Import(staged),
              StatusIs(StatusCode::kUnavailable, HasSubstr("upgrade Furrow")));
  EXPECT_EQ(CountRows(*store_, "furrow_versions"), 0);
}

TEST_P(StoreTest, AFailedWriteLeavesNoTrace) {
  const absl::Status status = store_->database.Write([](sql::Transaction& transaction) {
    EXPECT_THAT(RecordChange(transaction, {"north", "import"}), IsOk());
    return absl::UnknownError("no");
  });

  EXPECT_THAT(status, StatusIs(StatusCode::kUnknown, "no"));
  EXPECT_EQ(CountRows(*store_, "furrow_changes"), 0);
}

TEST_P(StoreTest, ValuesAreNeverReadAsSql) {
  const std::string name = "x'); DROP TABLE furrow_versions; --";
  const std::string bytes("\0\xff'$1", 5);
  const auto staged = store_->versions.Stage({name, "fuel", bytes, bytes}, bytes, bytes);
  ASSERT_THAT(store_->versions.Import(*staged), IsOk());

  const VersionRecord record = Must(store_->versions.Find(name, 1)).value();
  EXPECT_EQ(record.description, bytes);
  EXPECT_EQ(Must(store_->versions.ReadHeldOut(record)), bytes);
}

TEST_P(StoreTest, BlobsOfAnySizeComeBackWhole) {
  constexpr size_t kPart = size_t{1} << 20;
  for (const size_t size : {size_t{0}, kPart - 1, kPart, 2 * kPart + 1}) {
    std::string bytes(size, '\0');
    for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    const auto blob = Must(StagedBlob::Write(store_->database, bytes));

    EXPECT_TRUE(Must(ReadBlob(store_->database, blob->id())) == bytes) << size;
  }
  EXPECT_EQ(CountRows(*store_, "furrow_blobs"), 0);
}

TEST_P(StoreTest, ASweepTakesOnlyWhatWasAbandonedLongAgo) {
  Import("kept");
  const StagedVersion abandoned = Stage("north");
  ASSERT_THAT(store_->database.Run("UPDATE furrow_loose_blobs SET keep_until_ms = 1"), IsOk());
  const StagedVersion recent = Stage("south");
  ASSERT_THAT(SweepBlobs(store_->database), IsOk());

  EXPECT_THAT(store_->versions.Import(abandoned), StatusIs(StatusCode::kUnavailable, testing::_));
  EXPECT_THAT(store_->versions.Import(recent), IsOk());
  EXPECT_EQ(CountRows(*store_, "furrow_blobs"), 4);
}

}  // namespace
}  // namespace furrow
