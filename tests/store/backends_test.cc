#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <thread>

#include "engine/data/text.h"
#include "tests/support/stores/place.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

absl::StatusOr<uint32_t> Import(Store& store, std::string_view file = "file") {
  const absl::StatusOr<StagedVersion> staged = store.versions.Stage({"north", "fuel"}, file, "");
  return staged.ok() ? store.versions.Import(*staged) : staged.status();
}

class CapturedLog {
 public:
  CapturedLog() {
    spdlog::set_default_logger(std::make_shared<spdlog::logger>(
        "", std::make_shared<spdlog::sinks::ostream_sink_mt>(text_)));
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() { spdlog::set_default_logger(usual_); }

  std::string text() const { return text_.str(); }

 private:
  mutable std::ostringstream text_;
  std::shared_ptr<spdlog::logger> usual_ = spdlog::default_logger();
};

// Runs, in `folder`, the block of commands in the manual that starts with `comment`.
void FollowManual(const std::string& comment, const std::filesystem::path& folder) {
  const std::string manual = Contents(SourcePath("docs/reference/operations.md"));
  const size_t start = manual.find(comment);
  ASSERT_NE(start, std::string::npos);
  const size_t end = std::min(manual.find("\n\n", start), manual.find("```", start));
  const std::string script = Format("umask 022 && cd '%s' || exit\n%s", folder.string(),
                                    manual.substr(start, end - start));
  EXPECT_EXIT(execl("/bin/sh", "sh", "-c", script.c_str(), nullptr), testing::ExitedWithCode(0),
              "");
}

// Makes SQLite's writes fail as on a full disk, after the given number of them.
class FullDisk {
 public:
  explicit FullDisk(int writes) {
    writes_left = writes;
    disk_->xSetSystemCall(disk_, "pwrite64", reinterpret_cast<sqlite3_syscall_ptr>(Write));
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() { disk_->xSetSystemCall(disk_, "pwrite64", nullptr); }

 private:
  static ssize_t Write(int file, const void* bytes, size_t count, off64_t offset) {
    if (writes_left-- > 0) return pwrite64(file, bytes, count, offset);
    errno = ENOSPC;
    return -1;
  }

  static inline int writes_left = 0;
  sqlite3_vfs* disk_ = sqlite3_vfs_find(nullptr);
};

TEST(SqliteTest, TheFileIsMadeByTheFirstWriteAndIsPrivate) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "new/store.db";
  const auto reader = Must(Store::At(path));
  EXPECT_EQ(Must(reader->versions.Highest("north")), 0);
  EXPECT_FALSE(Must(reader->leases.Claim({})));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  ASSERT_THAT(Import(*Must(Store::At(path))), IsOk());
  EXPECT_EQ(Must(reader->versions.Highest("north")), 1);
  for (const auto& file : std::filesystem::directory_iterator(folder.path() / "new")) {
    EXPECT_EQ(static_cast<int>(file.status().permissions()), S_IRUSR | S_IWUSR) << file;
  }
}

TEST(SqliteTest, AFileThatIsNotThisReleasesStoreIsLeftByteForByte) {
  const ScratchFolder folder;
  const auto database = [&](const std::string& name, const char* statements) {
    sqlite3* handle = nullptr;
    sqlite3_open((folder.path() / name).c_str(), &handle);
    sqlite3_exec(handle, statements, nullptr, nullptr, nullptr);
    sqlite3_close(handle);
    return (folder.path() / name).string();
  };
  const std::map<std::string, std::string> causes = {
      {folder.Write("jobs.csv", std::string(2000, 'x')), "not a database"},
      {database("other.db", "CREATE TABLE fields (a)"), "another program's"},
      {database("newer.db", "CREATE TABLE furrow_schema AS SELECT 99 AS version"), "version 99"}};
  for (const auto& [path, cause] : causes) {
    const std::string before = Contents(path);

    const auto store = Must(Store::At(path));
    EXPECT_THAT(store->database.Prepare(), StatusIs(StatusCode::kFailedPrecondition,
                                                    AllOf(HasSubstr(path), HasSubstr(cause))));
    EXPECT_THAT(Import(*store), StatusIs(StatusCode::kFailedPrecondition,
                                         AllOf(Not(HasSubstr(path)), HasSubstr(cause))));
    EXPECT_TRUE(Contents(path) == before) << path;
  }
}

TEST(SqliteTest, ADiskThatFillsAtAnyWriteLosesNothingAndShowsNothingHalfDone) {
  const StorePlace place("sqlite");
  const auto store = place.Open();
  ASSERT_THAT(Import(*store), IsOk());
  absl::StatusOr<uint32_t> number;
  int writes = 0;
  for (; writes < 1000; ++writes) {
    EXPECT_EQ(CountRows(*store, "furrow_versions"), 1);
    ASSERT_THAT(store->database.Run("PRAGMA wal_checkpoint(TRUNCATE)"), IsOk());
    const FullDisk full(writes);
    number = Import(*store, std::string(20000, 'x'));
    if (number.ok()) break;
    ASSERT_THAT(number, StatusIs(StatusCode::kResourceExhausted, HasSubstr("disk is full")));
  }

  EXPECT_GT(writes, 20);
  EXPECT_EQ(Must(number), 2);
  EXPECT_EQ(Must(store->versions.ReadFile(*Must(store->versions.Find("north", 2)))).size(), 20000);
  EXPECT_EQ(Must(store->database.Query("PRAGMA integrity_check", {}))[0].Text(0), "ok");
}

TEST(SqliteTest, AWriteTooLargeForTheDiskGivesBackAllThatItTook) {
  constexpr size_t kDiskBytes = size_t{12} << 20;
  const ScratchFolder disk;
  const auto used = [&] {
    size_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(disk.path()))
      bytes += file.file_size();
    return bytes;
  };
  sql::Backend backend = sql::SqliteBackend(disk.path() / "store.db");
  EXPECT_FALSE(backend.has_room(std::filesystem::space(disk.path()).available / 2));
  backend.has_room = [&](size_t bytes) { return used() + bytes < kDiskBytes; };
  {
    Store store("", backend);
    EXPECT_THAT(Import(store, std::string(kDiskBytes, 'x')),
                StatusIs(StatusCode::kResourceExhausted, HasSubstr("disk is full")));
    EXPECT_THAT(Import(store, std::string(kDiskBytes / 2, 'x')), IsOk());
  }
  EXPECT_LT(used(), kDiskBytes * 0.6);
}

TEST(SqliteTest, AProcessKilledInMidPublishLeavesNoVersionAndNoLock) {
  const StorePlace place("sqlite");
  const auto die_in_mid_publish = [&] {
    const auto store = place.Open();
    const StagedVersion staged = Must(store->versions.Stage({"north", "fuel"}, "file", ""));
    return store->database.Write([&](sql::Transaction& transaction) {
      if (AddVersionIn(transaction, staged).ok()) raise(SIGKILL);
      return absl::OkStatus();
    });
  };
  EXPECT_EXIT(die_in_mid_publish().IgnoreError(), testing::KilledBySignal(SIGKILL), "");

  const auto store = place.Open();
  EXPECT_EQ(CountRows(*store, "furrow_loose_blobs"), 2);
  EXPECT_EQ(CountRows(*store, "furrow_versions") + CountRows(*store, "furrow_aliases"), 0);
  EXPECT_EQ(Must(Import(*store)), 1);
}

TEST(SqliteTest, NoWriteIsAcknowledgedOnceItsFileOrItsLogIsDeleted) {
  for (const char* suffix : {"", "-wal"}) {
    const StorePlace place("sqlite");
    const auto store = place.Open();
    ASSERT_THAT(Import(*store), IsOk());
    const std::string path = place.location() + suffix;
    const auto refused = StatusIs(StatusCode::kUnavailable, HasSubstr("deleted or replaced"));

    EXPECT_THAT(store->database.Write([&](sql::Transaction& transaction) {
      std::filesystem::remove(path);
      return RecordChange(transaction, {"north"});
    }),
                refused);
    EXPECT_THAT(Import(*store), refused);
    EXPECT_FALSE(std::filesystem::exists(path));
  }
}

TEST(SqliteTest, ANewConnectionNeitherRemakesADeletedFileNorTakesAnotherForIt) {
  const StorePlace place("sqlite");
  const auto store = place.Open();
  ASSERT_THAT(Import(*store), IsOk());
  std::filesystem::rename(place.location(), place.location() + ".old");

  EXPECT_FALSE(store->database.backend().connect().ok());
  ASSERT_TRUE(std::filesystem::copy_file(place.location() + ".old", place.location()));
  EXPECT_FALSE(store->database.backend().connect().ok());
  EXPECT_THAT(Import(*store), StatusIs(StatusCode::kUnavailable, HasSubstr("replaced")));
}

TEST(SqliteTest, TheManualsRestoreReplacesADamagedFileAndItsLogAndKeepsAllPrivate) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const std::string path = folder.path() / "store.db";
  auto store = Must(Store::At(path));
  ASSERT_THAT(Import(*store), IsOk());
  FollowManual("# Back up SQLite", folder.path());
  ASSERT_THAT(Import(*store), IsOk());
  const std::string later_log = Contents(path + "-wal");
  store.reset();
  folder.Write("store.db-wal", later_log);
  folder.Write("store.db", std::string(9000, 'x'));

  FollowManual("# Restore SQLite", folder.path());
  for (const auto& file : fs::directory_iterator(folder.path())) {
    EXPECT_EQ(file.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << file;
  }
  EXPECT_EQ(Must(Import(*Must(Store::At(path)))), 2);
}

TEST(PostgresTest, IsUnavailableWhileDownAndRecoversWithNoFailedCall) {
  StorePlace place("postgres");
  const auto store = place.Open();
  const auto idle = place.Open();
  ASSERT_THAT(Import(*store), IsOk());
  ASSERT_THAT(idle->database.Prepare(), IsOk());

  place.postgres().Crash();
  const CapturedLog log;
  EXPECT_THAT(Import(*store),
              StatusIs(StatusCode::kUnavailable, "the store failed: it cannot be reached"));
  EXPECT_THAT(log.text(), AllOf(HasSubstr("postgresql://127.0.0.1:"), HasSubstr("refused"),
                                Not(HasSubstr(place.postgres().password()))));
  place.postgres().Start();
  EXPECT_EQ(Must(Import(*store)), 2);
  EXPECT_EQ(Must(Import(*idle)), 3);
}

TEST(PostgresTest, AReplicaFrozenInATransactionLosesTheLock) {
  const StorePlace place("postgres");
  const auto other = place.Open();
  const absl::Status frozen = place.Open()->database.Write([&](sql::Transaction& transaction) {
    // As if it froze while sending a statement, when the server's own timeout does not run.
    EXPECT_THAT(transaction.sql.Run("SET LOCAL idle_in_transaction_session_timeout = 0"), IsOk());
    EXPECT_THAT(RecordChange(transaction, {"frozen"}), IsOk());
    EXPECT_THAT(Import(*other), IsOk());
    return absl::OkStatus();
  });

  EXPECT_THAT(frozen, StatusIs(StatusCode::kUnavailable, _));
  EXPECT_EQ(CountRows(*other, "furrow_changes WHERE name = 'frozen'"), 0);
}

TEST(PostgresTest, AStandbyIsPassedOverForThePrimaryAndRefusedAlone) {
  const Postgres primary;
  Postgres standby(primary.password());
  ASSERT_THAT(Must(Store::At(standby.url()))->database.Prepare(), IsOk());
  standby.RestartAsStandby();
  const std::string both = Format("postgresql://farm:%s@127.0.0.1:%d,127.0.0.1:%d/postgres",
                                  primary.password(), standby.port(), primary.port());

  EXPECT_THAT(Must(Store::At(standby.url()))->database.Prepare(),
              StatusIs(StatusCode::kUnavailable, HasSubstr("standby")));
  EXPECT_THAT(Import(*Must(Store::At(both))), IsOk());
  EXPECT_EQ(CountRows(*Must(Store::At(primary.url())), "furrow_versions"), 1);
}

TEST(PostgresTest, ANewSchemaNamedForTheRoleHidesNothingAndGetsNoTables) {
  StorePlace place("postgres");
  place.postgres().Restore(Contents(SourcePath("tests/store/stored/4/store.sql")));
  place.postgres().Restore("CREATE SCHEMA farm");
  const auto store = place.Open();

  EXPECT_EQ(Must(store->versions.Highest("north")), 2);
  EXPECT_EQ(CountRows(*store, "pg_tables WHERE schemaname = 'farm'"), 0);
}

TEST(PostgresTest, TablesOffTheDefaultPathOrTwiceOnItStopTheStartUntilAPathIsChosen) {
  StorePlace place("postgres");
  ASSERT_THAT(Import(*place.Open()), IsOk());
  const auto refused = [](const char* schemas) {
    return StatusIs(StatusCode::kFailedPrecondition,
                    AllOf(HasSubstr(schemas), HasSubstr("search_path")));
  };

  place.postgres().Restore("CREATE SCHEMA farm; CREATE TABLE farm.furrow_schema (version BIGINT)");
  EXPECT_THAT(place.Open()->database.Prepare(), refused("farm and public"));
  place.postgres().Restore("DROP TABLE farm.furrow_schema; ALTER SCHEMA public RENAME TO ann");
  EXPECT_THAT(place.Open()->database.Prepare(), refused("schema ann"));
  place.postgres().Restore("ALTER ROLE farm SET search_path = ann");
  EXPECT_EQ(Must(Import(*place.Open())), 2);
  place.postgres().Restore("ALTER ROLE farm SET search_path = farm");
  EXPECT_EQ(Must(Import(*place.Open())), 1);
}

TEST(PostgresTest, ReplicasShareAPooledSessionAndLeaveNoSettingInIt) {
  Postgres postgres;
  postgres.Restore("ALTER ROLE farm SET default_transaction_isolation = 'serializable'");
  const std::string url = postgres.StartPooler();
  // As another program's, since only a statement that starts with SELECT gets our limit.
  const auto other = Must(Must(sql::PostgresBackend(url)).connect());
  constexpr char kSettings[] =
      "VALUES (current_setting('statement_timeout') || ' ' || "
      "current_setting('idle_in_transaction_session_timeout') || ' ' || "
      "current_setting('transaction_isolation'))";
  const auto replica = [&] { EXPECT_THAT(Import(*Must(Store::At(url))), IsOk()); };
  {
    const std::array replicas = {std::jthread(replica), std::jthread(replica),
                                 std::jthread(replica)};
  }
  const auto store = Must(Store::At(url));

  EXPECT_EQ(Must(store->versions.Highest("north")), 3);
  EXPECT_EQ(
      Must(store->database.Query("SELECT current_setting('statement_timeout')", {}))[0].Text(0),
      "8s");
  EXPECT_THAT(store->database.Write([&](sql::Transaction& transaction) {
    EXPECT_EQ(Must(transaction.sql.Query(kSettings, {}))[0].Text(0), "8s 5s read committed");
    return absl::OkStatus();
  }),
              IsOk());
  EXPECT_EQ(Must(other->Query(kSettings, {}))[0].Text(0), "0 0 serializable");
  EXPECT_EQ(Must(other->Query("SHOW lock_timeout", {}))[0].Text(0), "0");
}

TEST(LocationTest, ABadUrlIsRefusedWithoutItsPasswordAndMakesNoFile) {
  for (const char* location :
       {"postgresql://u:secret%zz@127.0.0.1/d", "postgresql://u:a@secret@127.0.0.1/d",
        "postgresql://u:secret/a@127.0.0.1/d", "postgresql://u@127.0.0.1/d&password=secret",
        "mysql://u:secret@127.0.0.1/d", "postgresql:/u:secret@127.0.0.1/d",
        "host=127.0.0.1 password=secret"}) {
    EXPECT_THAT(Store::At(location),
                StatusIs(StatusCode::kInvalidArgument, Not(HasSubstr("secret"))))
        << location;
  }
}

}  // namespace
}  // namespace furrow
