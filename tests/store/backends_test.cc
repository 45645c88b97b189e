#include <sqlite3.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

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

    EXPECT_THAT(Import(*Must(Store::At(path))), StatusIs(StatusCode::kFailedPrecondition,
                                                         AllOf(HasSubstr(path), HasSubstr(cause))));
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

TEST(PostgresTest, IsUnavailableWhileDownAndRecoversWithNoFailedCall) {
  StorePlace place("postgres");
  const auto store = place.Open();
  const auto idle = place.Open();
  ASSERT_THAT(Import(*store), IsOk());
  ASSERT_THAT(idle->database.Prepare(), IsOk());

  place.postgres().Crash();
  EXPECT_THAT(Import(*store), StatusIs(StatusCode::kUnavailable,
                                       AllOf(HasSubstr("postgresql://127.0.0.1:"),
                                             Not(HasSubstr(place.postgres().password())))));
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
