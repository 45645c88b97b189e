#include "erasure_fixture.h"
#include "server/fleet/tables/inbox.h"
#include "server/store/erasures.h"

namespace furrow {

INSTANTIATE_TEST_SUITE_P(Both, ErasureTest, kBothStores, StoreKind);
INSTANTIATE_TEST_SUITE_P(One, SqliteErasureTest, testing::Values("sqlite"), StoreKind);

namespace {

// A new table fails this until Fill gives it a row, and then until erasure deletes that row.
TEST_P(ErasureTest, EveryTableLosesTheOwnersRowsAndNoOthers) {
  for (const char* owner : {"north-2", "northern", "nort"}) Fill(owner, "kept");
  Must(Import("north"));  // a name without an owner
  const auto before = AllRows();
  std::map<std::string, int64_t> sizes;
  for (const std::string& table : Tables()) sizes[table] = CountRows(store_, table);

  const std::string counts = Fill("north", kMarker);
  for (const auto& [table, size] : sizes) {
    if (table == "furrow_schema" || table == "furrow_erasures") continue;
    EXPECT_GT(CountRows(store_, table), size) << table << " has no row of the owner's to erase";
  }
  EXPECT_EQ(EraseNorth().ShortDebugString(), counts);
  EXPECT_THAT(RowsChangedSince(before), IsEmpty());
  EXPECT_EQ(EraseNorth().ShortDebugString(), "");
  EXPECT_EQ(CountRows(store_, "furrow_changes WHERE action = 'erase' AND name = ''"), 1);
}

TEST_P(ErasureTest, NeitherADumpNorTheFilesHoldTheNameOrAValue) {
  Fill("south", "keptvalue");
  Fill("north", kMarker);
  Must(Send("north.old", kMarker));
  Must(Call("north", &FleetStub::DeleteFleet, Parse<v1::DeleteFleetRequest>("fleet: 'north.old'")));
  const std::unique_ptr<Store> other = place_.Open();
  ASSERT_GT(CountRows(*other, "furrow_versions"), 0);
  ASSERT_TRUE(StoreHolds("north") && StoreHolds(kMarker));

  EXPECT_EQ(EraseNorth(/*caller=*/"north").fleets(), 1);
  EXPECT_FALSE(StoreHolds("north"));
  EXPECT_FALSE(StoreHolds(kMarker));
  EXPECT_TRUE(StoreHolds("south") && StoreHolds("keptvalue"));
  EXPECT_THAT(other->versions.Delete("south.fuel", 2, "ann"), IsOk());
}

TEST_P(SqliteErasureTest, WhatAnEarlierReleaseDeletedLeavesTheFileToo) {
  std::filesystem::copy_file(SourcePath("tests/store/stored/4/store.db"), place_.location());
  {
    const auto release = Must(sql::SqliteBackend(place_.location()).connect());
    for (const char* statement :
         {"PRAGMA secure_delete = OFF",
          "INSERT INTO furrow_uploads VALUES ('north.rows', 'zqxjkmarker', '')",
          "DELETE FROM furrow_uploads WHERE dataset_id = 'north.rows'"}) {
      ASSERT_THAT(release->Run(statement), IsOk());
    }
  }
  const auto before = AllRows();
  ASSERT_TRUE(StoreHolds(kMarker));

  EXPECT_EQ(EraseNorth().ShortDebugString(), "");
  EXPECT_FALSE(StoreHolds(kMarker) || StoreHolds("north."));
  EXPECT_THAT(RowsChangedSince(before), IsEmpty());
}

TEST_P(SqliteErasureTest, AReaderThatKeepsTheLogIsAnErrorUntilItEnds) {
  const std::string counts = Fill("north", kMarker);
  auto backup = Must(sql::SqliteBackend(place_.location()).connect());
  ASSERT_THAT(backup->Run("BEGIN"), IsOk());
  ASSERT_THAT(backup->Run("SELECT * FROM furrow_models"), IsOk());
  EXPECT_THAT(AskToErase("", "owner: 'north' confirm: 'north'"),
              StatusIs(StatusCode::kUnavailable, HasSubstr("a long read")));

  backup.reset();
  Sql("UPDATE furrow_erasures SET create_ms = create_ms - 60000");
  EXPECT_THAT(TendStore(store_, 0), IsOk());
  EXPECT_FALSE(StoreHolds(kMarker));
  EXPECT_EQ(EraseNorth().ShortDebugString(), counts);
}

TEST_P(SqliteErasureTest, ItNeedsTheOwnerTwiceAndTheRightToIt) {
  Must(Import("north.fuel"));
  Must(Import("unowned"));
  const auto before = AllRows();

  EXPECT_THAT(AskToErase("", ""), IsRefused("owner"));
  EXPECT_THAT(AskToErase("", "owner: '%' confirm: '%'"), IsRefused("is not an owner"));
  EXPECT_THAT(AskToErase("", "owner: 'north.fuel' confirm: 'north.fuel'"),
              IsRefused("is not an owner"));
  EXPECT_THAT(AskToErase("", "owner: 'north'"), IsRefused("must repeat"));
  EXPECT_THAT(AskToErase("north", "owner: 'north' confirm: 'yes'"), IsRefused("must repeat"));
  EXPECT_THAT(AskToErase("nort", "owner: 'north' confirm: 'north'"),
              StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(RowsChangedSince(before), IsEmpty());
  EXPECT_EQ(CountRows(store_, "furrow_erasures"), 0);
}

TEST_P(SqliteErasureTest, AMountedModelIsNoted) {
  ASSERT_THAT(server_->registry().Add({"north.mounted", 1, Source::kMounted, Model::Load("bad")}),
              IsOk());
  EXPECT_THAT(EraseNorth().notes(), ElementsAre(HasSubstr("north.mounted@1 is mounted")));
}

TEST_P(ErasureTest, OthersLoseOnlyWhatRefersToTheOwner) {
  Must(Import("north.fuel"));
  ASSERT_THAT(Upload("north.rows", kMarker), IsOk());
  ASSERT_THAT(Upload("south.rows", "kept"), IsOk());
  const auto south_bytes = [&] {
    return Must(store_.database.Query(
                    "SELECT stored_bytes FROM furrow_owners WHERE owner = 'south'", {}))
        .at(0)
        .Int(0);
  };
  const int64_t bytes = south_bytes();
  ASSERT_THAT(Publish(Claim(QueueJob("", "south.done", "north.rows"))), IsOk());
  const TrainingJob running = Claim(QueueJob("", "south.running", "north.rows"));
  QueueJob("", "north.table", "south.rows");
  Insert("furrow_retraining",
         {{"name", "'south.done'"}, {"owner", "'south'"}, {"dataset", "'north.rows'"}});
  Must(Send("south.farm", "t1"));
  Sql("UPDATE furrow_fleets SET model = 'north.fuel@1'");

  const v1::EraseOwnerResponse reply = EraseNorth();
  EXPECT_EQ(reply.training_jobs(), 3);
  EXPECT_THAT(reply.notes(), ElementsAre(HasSubstr("south.done@1 was trained on")));
  EXPECT_TRUE(IsLeaseLost(Publish(running)));
  EXPECT_EQ(south_bytes(), bytes + std::ssize(std::string("file")));
  EXPECT_EQ(Must(tables::GetFleet(store_.database, "south.farm")).model, "");
  EXPECT_FALSE(StoreHolds("north"));
}

TEST_P(ErasureTest, ACrashAfterAnyStepLosesNoCount) {
  Fill("south", "kept");
  const auto before = AllRows();
  const std::string counts = Fill("north", kMarker);
  BeginErasingNorth();

  absl::StatusOr<v1::EraseOwnerResponse> reply = absl::AbortedError("crash");
  int crashes = 0;
  for (; absl::IsAborted(reply.status()); ++crashes) {
    const std::unique_ptr<Store> replica = place_.Open();
    std::optional<int> writes;  // since its first step began
    replica->database.Observe([&](const sql::Use& use) {
      if (writes && use.wrote) ++*writes;
    });
    reply = Erase(replica->database, "north", "ann", [&] {
      if (!writes) writes = 0;
      return *writes == 0 ? absl::OkStatus() : absl::AbortedError("crash");
    });
  }
  EXPECT_GT(crashes, 20);
  EXPECT_EQ(Must(reply).ShortDebugString(), counts);
  EXPECT_THAT(RowsChangedSince(before), IsEmpty());
  EXPECT_EQ(CountRows(store_, "furrow_changes WHERE action = 'erase'"), 1);
  EXPECT_FALSE(StoreHolds("north"));
}

TEST_P(ErasureTest, ReplicasFinishAStalledErasureAndALaterCallGetsItsCounts) {
  const std::string counts = Fill("north", kMarker);
  BeginErasingNorth();
  Sql("UPDATE furrow_erasures SET create_ms = 1");
  {
    const auto tend = [&] { EXPECT_THAT(TendStore(*place_.Open(), 0), IsOk()); };
    const std::array replicas = {std::jthread(tend), std::jthread(tend)};
  }
  EXPECT_FALSE(StoreHolds("north") || StoreHolds(kMarker));
  EXPECT_EQ(EraseNorth().ShortDebugString(), counts);

  Sql("UPDATE furrow_erasures SET create_ms = 1");
  EXPECT_THAT(TendStore(store_, 0), IsOk());
  EXPECT_EQ(CountRows(store_, "furrow_erasures"), 0);
}

TEST_P(ErasureTest, TheOwnersWritesAreRefusedMeanwhileAndAllowedAfterward) {
  Must(Import("north.fuel"));
  Must(Import("north.fuel"));
  Must(Send("north.farm", "t1"));
  Must(Send("south.farm", "t1"));
  BeginErasingNorth();

  const auto refused = StatusIs(StatusCode::kFailedPrecondition, HasSubstr("is being erased"));
  EXPECT_THAT(Import("north.fuel"), refused);
  EXPECT_THAT(store_.aliases.Promote({.name = "north.fuel", .from = 1, .to = 2}), refused);
  EXPECT_THAT(Upload("north.rows", kMarker), refused);
  EXPECT_THAT(Send("north.farm", "t1"), refused);
  EXPECT_THAT(Send("north.new", "t1"), refused);
  EXPECT_THAT(Import("north-2.fuel"), IsOk());
  EXPECT_EQ(Must(tables::FleetLease::Claim(store_.database, kLongLease)).value().fleet().name,
            "south.farm");
  EXPECT_FALSE(Must(tables::FleetLease::Claim(store_.database, kLongLease)).has_value());

  EraseNorth();
  EXPECT_EQ(Must(Import("north.fuel")), 1);
  EXPECT_THAT(Upload("north.rows", kMarker), IsOk());
  EXPECT_THAT(Send("north.farm", "t1"), IsOk());
}

TEST_P(ErasureTest, WorkersLoseTheirLeasesAndPublishNothing) {
  ASSERT_THAT(Upload("north.rows", kMarker), IsOk());
  const TrainingJob job = Claim(QueueJob("north", "north.table", "north.rows"));
  const FitRecord fit = StartStudy(QueueJob("north", "north.study", "north.rows"), kMarker);
  Must(Send("north.farm", kMarker));
  tables::FleetLease fleet = Must(tables::FleetLease::Claim(store_.database, kLongLease)).value();

  EraseNorth();
  EXPECT_TRUE(IsLeaseLost(store_.leases.Renew(job, kLongLease, "")));
  EXPECT_TRUE(IsLeaseLost(Publish(job)));
  EXPECT_TRUE(IsLeaseLost(store_.fits.Finish(fit, "outcome")));
  EXPECT_TRUE(IsLeaseLost(fleet.Renew()));
  EXPECT_FALSE(StoreHolds("north"));
  EXPECT_EQ(CountRows(store_, "furrow_blobs"), 0);
}

TEST_P(ErasureTest, AnUploadThatOutlastsTheErasureIsRefusedAndAnothersIsNot) {
  EXPECT_THAT(Upload("south.rows", "kept", [&] { EraseNorth(); }), IsOk());
  EXPECT_THAT(Upload("north.rows", kMarker, [&] { EraseNorth(); }),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("erased during this call")));
  EXPECT_FALSE(StoreHolds("north"));
}

TEST_P(ErasureTest, ABatchThatGoesAroundTheLockIsWaitedFor) {
  if (OnSqlite()) GTEST_SKIP() << "SQLite has one writer";
  Must(Send("north.farm", "t1"));
  const tables::Fleet fleet = Must(tables::GetFleet(store_.database, "north.farm"));
  std::jthread eraser;
  const auto batch = [&](sql::Transaction& transaction) {
    sql::Session& session = transaction.sql;
    RETURN_IF_ERROR(CheckNotErasedApart(store_.database, session, "north"));
    eraser = std::jthread([&] { EraseNorth(); });
    Await("the erasure to wait", [&] {
      return !Must(session.Query("SELECT 1 FROM pg_locks WHERE NOT granted", {})).empty();
    });
    RETURN_IF_ERROR(
        session.Run("INSERT INTO furrow_fleet_inbox VALUES ($1, 1, 1, 1, '')", {fleet.id}));
    return tables::AddFleetBytes(session, "north", 1);
  };
  ASSERT_THAT(store_.database.WriteApart(batch), IsOk());
  eraser.join();

  EXPECT_EQ(CountRows(store_, "furrow_fleet_inbox"), 0);
  EXPECT_FALSE(StoreHolds("north"));
}

TEST_P(ErasureTest, OtherReplicasDropItsModelsAndMissNoOtherChange) {
  Must(Import("south.fuel"));
  Must(Import("south.fuel"));
  Must(Import("north.fuel"));
  const std::unique_ptr<Store> other = place_.Open();
  const Registry replica(*other);
  ASSERT_THAT(replica.stored().Follow(), IsOk());
  const std::weak_ptr<const Version> loaded = Must(replica.Resolve("north.fuel"));
  const VersionPtr kept = Must(replica.Resolve("south.fuel@1"));
  ASSERT_EQ(Must(replica.Resolve("south.fuel")), kept);
  Must(server_->registry().Resolve("north.fuel"));
  const uint64_t erasures = replica.stored().erasures();

  ASSERT_THAT(store_.aliases.Promote({.name = "south.fuel", .from = 1, .to = 2}), IsOk());
  Must(Import("north.fuel"));
  EraseNorth();
  EXPECT_THAT(server_->registry().Resolve("north.fuel"), StatusIs(StatusCode::kNotFound, _));
  ASSERT_THAT(replica.stored().Follow(), IsOk());
  EXPECT_TRUE(loaded.expired());
  EXPECT_THAT(replica.Resolve("north.fuel"), StatusIs(StatusCode::kNotFound, _));
  EXPECT_EQ(Must(replica.Resolve("south.fuel"))->number, 2);
  EXPECT_EQ(Must(replica.Resolve("south.fuel@1")), kept);
  EXPECT_GT(replica.stored().erasures(), erasures);
  // Seven lines came before it, and the last of those was the owner's.
  EXPECT_EQ(CountRows(store_, "furrow_changes WHERE action = 'erase' AND id = 8"), 1);
}

TEST_P(SqliteErasureTest, AReplicaThatHasSeenEveryLineDropsItsModelsToo) {
  Must(Import("north.fuel"));
  Must(Import("south.fuel"));
  const Registry replica(store_);
  ASSERT_THAT(replica.stored().Follow(), IsOk());
  Must(replica.Resolve("north.fuel"));
  Must(replica.Resolve("south.fuel"));

  EraseNorth();
  ASSERT_THAT(replica.stored().Follow(), IsOk());
  EXPECT_THAT(replica.stored().cache().Names(), ElementsAre("south.fuel"));
}

}  // namespace
}  // namespace furrow
