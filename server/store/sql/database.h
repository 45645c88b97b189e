#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "server/store/sql/connection.h"
#include "server/store/sql/outage_watch.h"

namespace furrow::sql {

// The statements that lead from each version of a schema to the next, the first from nothing.
// They spell the dialect's types {name} and {bytes}, and its function {find}. They may use sha256.
using Migrations = std::vector<std::vector<std::string>>;

// A write in progress.
struct Transaction {
  Session& sql;
  int64_t now_ms;  // by the database's clock, so that the replicas' own do not matter
};

// One finished read or write, for the metrics.
struct Use {
  bool wrote;
  bool failed;  // through the database's fault, not the request's
  double seconds;
};

// A database at the newest version of its schema, behind a small pool of connections. As a Session
// it is for reading, and one that does not exist yet reads as empty. Errors are fit for any caller;
// the log has the database's place, and its own words. A statement may spell the database's
// clock {now_ms}. Thread-safe.
class Database final : public Session {
 public:
  Database(Backend backend, Migrations migrations)
      : backend_(std::move(backend)), migrations_(std::move(migrations)) {}

  const Backend& backend() const { return backend_; }

  // For before the database is in use.
  void Observe(std::function<void(const Use&)> observer) { observer_ = std::move(observer); }

  // Makes or migrates the database now, rather than on first use. One of a newer schema, or of
  // another program, is FAILED_PRECONDITION and stays as it was. These errors are for the
  // operator, and name the database's place.
  absl::Status Prepare();

  // RESOURCE_EXHAUSTED if writing this many bytes would leave the disk too full to work with.
  absl::Status CheckRoom(size_t bytes);

  absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) override;

  // Commits if `body` returns OK, and otherwise leaves no trace. After UNAVAILABLE the caller
  // cannot know which happened. No other Write runs meanwhile, on any replica, so what it reads
  // stays true.
  absl::Status Write(const std::function<absl::Status(Transaction&)>& body);

  // The same without the store's write lock, for tables whose writers lock rows instead. SQLite
  // has one writer whatever we do.
  absl::Status WriteApart(const std::function<absl::Status(Transaction&)>& body);

  // As Backend::scrub, if there is one. Writes wait for it, and it takes longer the more is stored.
  absl::Status Scrub();

 private:
  class Loan;

  // Runs `start` on a connection, and once more on a new one if an idle one proves to be dead.
  absl::StatusOr<std::unique_ptr<Loan>> Borrow(Clock::time_point deadline,
                                               const std::function<absl::Status(Session&)>& start);
  absl::Status Logged(absl::Status status);
  absl::Status Observed(bool writes, const std::function<absl::Status(Clock::time_point)>& use);
  absl::Status Commit(Clock::time_point deadline, const std::vector<std::string>& begin,
                      const std::function<absl::Status(Transaction&)>& body);
  absl::Status MigrateWithRetries(std::unique_ptr<Connection>& connection);
  absl::Status Migrate(Connection& session);
  absl::StatusOr<size_t> SchemaVersion(Session& session);
  absl::Status CheckNotNewer(size_t version) const;

  const Backend backend_;
  const Migrations migrations_;
  std::function<void(const Use&)> observer_;
  std::atomic<bool> migrated_ = false;
  // Writers queue here rather than in the database, where each would hold a connection.
  std::timed_mutex writing_;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;  // guarded by mutex_, as are the next two
  size_t lent_ = 0;
  Clock::time_point next_log_;

  OutageWatch watch_{backend_};
};

}  // namespace furrow::sql
