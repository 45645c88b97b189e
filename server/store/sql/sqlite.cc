#include <fcntl.h>
#include <openssl/sha.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/sql/connection.h"

namespace furrow::sql {
namespace {

namespace fs = std::filesystem;

using SqliteHandle = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

absl::Status LastError(sqlite3* handle) {
  const std::string message = sqlite3_errmsg(handle);
  switch (sqlite3_errcode(handle)) {
    case SQLITE_FULL:
      return absl::ResourceExhaustedError("its disk is full");
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      return absl::UnavailableError(message);
    case SQLITE_CORRUPT:
      return absl::DataLossError(message);
    case SQLITE_NOTADB:
    case SQLITE_READONLY:
      return absl::FailedPreconditionError(message);
    default:
      return absl::InternalError(message);
  }
}

int Bind(sqlite3_stmt* statement, int place, const Parameter& parameter) {
  // A null pointer would bind NULL.
  const auto start = [](std::string_view text) { return text.empty() ? "" : text.data(); };
  if (const auto* text = std::get_if<std::string_view>(&parameter.value)) {
    return sqlite3_bind_text64(statement, place, start(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  if (const auto* bytes = std::get_if<Bytes>(&parameter.value)) {
    return sqlite3_bind_blob64(statement, place, start(bytes->data), bytes->data.size(),
                               SQLITE_STATIC);
  }
  return sqlite3_bind_int64(statement, place, std::get<int64_t>(parameter.value));
}

Record ReadRow(sqlite3_stmt* statement) {
  Record row;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    Record::Cell& cell = row.cells.emplace_back();
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      cell.number = sqlite3_column_int64(statement, column);
    } else if (const void* bytes = sqlite3_column_blob(statement, column)) {
      cell.text.assign(static_cast<const char*>(bytes), sqlite3_column_bytes(statement, column));
    }
  }
  return row;
}

// As PostgreSQL has it.
void Sha256Function(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const auto* bytes = static_cast<const unsigned char*>(sqlite3_value_blob(arguments[0]));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes, sqlite3_value_bytes(arguments[0]), digest.data());
  sqlite3_result_blob(context, digest.data(), digest.size(), SQLITE_TRANSIENT);
}

// Notes which file `path` names the first time, and afterward checks that it still names that one.
// SQLite would go on writing to a deleted file, and the writes would end with the process.
absl::Status CheckSameFile(const char* path, std::atomic<ino_t>& first) {
  struct stat file{};
  ino_t known = 0;
  if (stat(path, &file) == 0 &&
      (first.compare_exchange_strong(known, file.st_ino) || known == file.st_ino)) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(
      "its file was deleted or replaced while in use; stop the service, and restore it");
}

// The database's file, as all its connections know it.
struct DatabaseFile {
  fs::path path;
  std::atomic<ino_t> inode = 0;
};

class SqliteSession final : public Connection {
 public:
  SqliteSession(SqliteHandle handle, std::shared_ptr<DatabaseFile> file)
      : file_(std::move(file)), handle_(std::move(handle)) {}

  absl::Status CheckDurable() override {
    RETURN_IF_ERROR(CheckSameFile(file_->path.c_str(), file_->inode));
    return CheckSameFile(sqlite3_filename_wal(sqlite3_db_filename(handle_.get(), "main")),
                         log_inode_);
  }

  absl::StatusOr<Rows> QueryUntil(Clock::time_point deadline, const std::string& text,
                                  Parameters parameters) override {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    sqlite3_busy_timeout(handle_.get(), static_cast<int>(left.count()));
    sqlite3_stmt* prepared = Prepared(text);
    if (prepared == nullptr) return LastError(handle_.get());
    const absl::Cleanup put_back = [prepared] {
      sqlite3_reset(prepared);
      sqlite3_clear_bindings(prepared);
    };
    int number = 0;
    for (const Parameter& parameter : parameters) {
      // To SQLite "$2" is a name, and names are numbered as they first appear.
      const int place = sqlite3_bind_parameter_index(prepared, Format("$%d", ++number).c_str());
      if (Bind(prepared, place, parameter) != SQLITE_OK) return LastError(handle_.get());
    }
    Rows rows;
    int step = SQLITE_ROW;
    while ((step = sqlite3_step(prepared)) == SQLITE_ROW) rows.push_back(ReadRow(prepared));
    if (step != SQLITE_DONE) return LastError(handle_.get());
    return rows;
  }

 private:
  // Parsing a statement takes longer than running most of ours.
  sqlite3_stmt* Prepared(const std::string& text) {
    constexpr size_t kMostKept = 64;
    if (const auto kept = statements_.find(text); kept != statements_.end())
      return kept->second.get();
    if (statements_.size() == kMostKept) statements_.clear();
    sqlite3_stmt* prepared = nullptr;
    sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &prepared, nullptr);
    if (prepared != nullptr) statements_.try_emplace(text, prepared, sqlite3_finalize);
    return prepared;
  }

  std::shared_ptr<DatabaseFile> file_;
  std::atomic<ino_t> log_inode_ = 0;  // the log lasts only while some connection is open
  SqliteHandle handle_;
  absl::flat_hash_map<std::string, Statement> statements_;  // must end before the handle
};

// A farm's data is for its owner alone, and SQLite would make the file readable by all.
absl::Status MakePrivateFile(const fs::path& path) {
  // Closing any descriptor of a file drops the process's locks on it, so no session may open the
  // new file until this one is closed.
  static std::mutex making;
  const std::lock_guard lock(making);
  std::error_code error;
  if (fs::exists(path, error)) return absl::OkStatus();
  fs::create_directories(path.parent_path(), error);
  if (!error) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || close(file) != 0) error.assign(errno, std::generic_category());
  }
  return error ? absl::FailedPreconditionError("it cannot be made: " + error.message())
               : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Connection>> OpenSqliteFile(
    const std::shared_ptr<DatabaseFile>& file) {
  const fs::path& path = file->path;
  if (file->inode == 0) RETURN_IF_ERROR(MakePrivateFile(path));
  RETURN_IF_ERROR(CheckSameFile(path.c_str(), file->inode));
  sqlite3* opened = nullptr;
  // A session is lent to one thread at a time.
  const int result =
      sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  SqliteHandle handle(opened, sqlite3_close);
  if (result != SQLITE_OK) return absl::FailedPreconditionError(sqlite3_errmsg(opened));
  sqlite3_create_function(opened, "sha256", 1, SQLITE_UTF8, nullptr, Sha256Function, nullptr,
                          nullptr);
  auto session = std::make_unique<SqliteSession>(std::move(handle), file);
  // The log is emptied at each MiB, and cut back after a write that made it large.
  RETURN_IF_ERROR(session->Run("PRAGMA wal_autocheckpoint = 256"));
  RETURN_IF_ERROR(session->Run("PRAGMA journal_size_limit = 4194304"));
  return session;
}

// Even a deletion goes through the log, so a store that had filled its disk could never be emptied.
// Each byte is written twice, to the log and then to the file, and the log may hold more to come.
bool HasRoom(const fs::path& path, size_t bytes) {
  constexpr size_t kFactor = 5;
  std::error_code unknown;
  return fs::space(path.parent_path(), unknown).available >= kFactor * bytes;
}

absl::Status EmptyLog(Connection& connection) {
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  while (true) {
    // Writers wait while this waits for readers, and our own reads end well within the time.
    ASSIGN_OR_RETURN(
        const Rows result,
        connection.QueryUntil(Clock::now() + kPatience / 3, "PRAGMA wal_checkpoint(TRUNCATE)", {}));
    if (result[0].Int(0) == 0) return absl::OkStatus();
    // SQLite does not wait for another process's checkpoint, and then gives the log's size as -1.
    if (result[0].Int(1) >= 0 || Clock::now() > deadline) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return absl::UnavailableError("a long read, such as a backup's, keeps deleted rows in its log");
}

// Even with secure_delete, a page can keep old copies of rows that were moved to another, so only
// writing the file anew will do. That goes through a temporary copy and the log.
absl::Status ScrubFile(const fs::path& path, Connection& connection) {
  std::error_code unknown;
  if (fs::space(path.parent_path(), unknown).available / 2 < fs::file_size(path, unknown)) {
    return absl::ResourceExhaustedError("writing its file anew takes twice its size in free disk");
  }
  RETURN_IF_ERROR(connection.Run("VACUUM"));
  return EmptyLog(connection);
}

}  // namespace

Backend SqliteBackend(const std::string& path) {
  std::error_code ignored;
  // As an absolute path, no name has a special meaning to SQLite, as ":memory:" would.
  const fs::path file = fs::absolute(path, ignored);
  return {
      .description = file.string(),
      .dialect = {.begin_writing = {"BEGIN IMMEDIATE"},
                  .now_ms = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)",
                  .list_tables = "SELECT name FROM sqlite_schema WHERE type = 'table'",
                  // So that deleting gives the space back.
                  .create = {"PRAGMA auto_vacuum = FULL"},
                  // With a write-ahead log, readers never wait for the writer.
                  .adopt = {"PRAGMA journal_mode = WAL"},
                  .find = "instr",
                  .name_type = "TEXT",
                  .bytes_type = "BLOB"},
      .exists = [file] { return access(file.c_str(), F_OK) == 0; },
      .has_room = std::bind_front(HasRoom, file),
      .connect = std::bind_front(OpenSqliteFile, std::make_shared<DatabaseFile>(file)),
      .scrub = std::bind_front(ScrubFile, file),
  };
}

}  // namespace furrow::sql
