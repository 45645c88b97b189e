#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "server/store/sql/connection.h"

namespace furrow::sql {

// The statements that lead from each version of a schema to the next, the first from nothing.
// They spell the dialect's types {name} and {bytes}.
using Migrations = std::vector<std::vector<std::string>>;

// A write in progress. No other runs meanwhile, on any replica, so what it reads stays true.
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
// it is for reading, and one that does not exist yet reads as empty. Thread-safe.
class Database final : public Session {
 public:
  Database(Backend backend, Migrations migrations)
      : backend_(std::move(backend)), migrations_(std::move(migrations)) {}

  const Backend& backend() const { return backend_; }

  // For before the database is in use.
  void Observe(std::function<void(const Use&)> observer) { observer_ = std::move(observer); }

  // Makes or migrates the database now, rather than on first use. One of a newer schema, or of
  // another program, is FAILED_PRECONDITION and stays as it was.
  absl::Status Prepare();

  // RESOURCE_EXHAUSTED if writing this many bytes would leave the disk too full to work with.
  absl::Status CheckRoom(size_t bytes) const;

  absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) override;

  // Commits if `body` returns OK, and otherwise leaves no trace. After UNAVAILABLE the caller
  // cannot know which happened.
  absl::Status Write(const std::function<absl::Status(Transaction&)>& body);

 private:
  class Loan;

  // Runs `start` on a connection, and once more on a new one if an idle one proves to be dead.
  absl::StatusOr<std::unique_ptr<Loan>> Borrow(const std::function<absl::Status(Session&)>& start);
  absl::Status Observed(bool writes, const std::function<absl::Status()>& use);
  absl::Status Commit(const std::function<absl::Status(Transaction&)>& body);
  absl::StatusOr<std::unique_ptr<Session>> Connect();
  absl::Status Migrate(Session& session);
  absl::StatusOr<size_t> SchemaVersion(Session& session);
  absl::Status CheckNotNewer(size_t version) const;
  absl::Status BeginWriting(Session& session);

  const Backend backend_;
  const Migrations migrations_;
  std::function<void(const Use&)> observer_;
  std::atomic<bool> migrated_ = false;
  // Writers queue here rather than in the database, where each would hold a connection.
  std::timed_mutex writing_;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Session>> idle_;  // guarded by mutex_, as is lent_
  size_t lent_ = 0;
};

}  // namespace furrow::sql
