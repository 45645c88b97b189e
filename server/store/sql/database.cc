#include "server/store/sql/database.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow::sql {
namespace {

// PostgreSQL allows 100 by default, for all replicas together.
constexpr size_t kMostConnections = 6;

// One statement of a migration may read all that is stored.
constexpr std::chrono::hours kMigrationPatience(1);

// An outage fails every call, and the log needs only a few of them.
constexpr std::chrono::seconds kLogInterval(10);

constexpr char kNowMs[] = "{now_ms}";

// Marks an error as the database's own, and holds its whole cause.
constexpr char kOwnFault[] = "furrow/store";

absl::Status OwnFault(const absl::Status& status) {
  if (status.ok()) return status;
  absl::Status fault(
      absl::IsDeadlineExceeded(status) ? absl::StatusCode::kUnavailable : status.code(),
      Format("the store failed: %s", status.message()));
  fault.SetPayload(
      kOwnFault,
      status.GetPayload(Connection::kForOperator).value_or(absl::Cord(status.message())));
  return fault;
}

std::string ForOperator(const Backend& backend, const absl::Status& fault) {
  return Format("the store %s failed: %s", backend.description,
                std::string(fault.GetPayload(kOwnFault).value_or(absl::Cord(fault.message()))));
}

absl::Status TooBusy() {
  return OwnFault(absl::UnavailableError("it is silent, or too many calls are waiting for it"));
}

absl::Status CheckTimeLeft(Clock::time_point deadline) {
  if (Clock::now() < deadline) return absl::OkStatus();
  return OwnFault(absl::UnavailableError("it is not answering"));
}

absl::Status RunAll(Session& session, const std::vector<std::string>& statements) {
  for (const std::string& statement : statements) RETURN_IF_ERROR(session.Run(statement));
  return absl::OkStatus();
}

}  // namespace

// A place in the pool, and the connection in it. One that has failed is closed rather than reused,
// which also ends its transaction.
class Database::Loan final : public Session {
 public:
  Loan(Database& database, std::unique_ptr<Connection> idle, Clock::time_point deadline)
      : database_(database), connection_(std::move(idle)), deadline_(deadline) {}

  ~Loan() override {
    if (failed_) connection_.reset();
    const std::lock_guard lock(database_.mutex_);
    // After a failover the others would each stay silent for as long.
    if (unanswered_) database_.idle_.clear();
    if (connection_) database_.idle_.push_back(std::move(connection_));
    --database_.lent_;
    database_.returned_.notify_one();
  }

  bool connected() const { return connection_ != nullptr; }
  bool unanswered() const { return unanswered_; }

  // From now on each statement has its own time.
  void LiftDeadline() { deadline_.reset(); }

  absl::Status Reconnect() {
    connection_.reset();
    absl::StatusOr<std::unique_ptr<Connection>> made = database_.backend_.connect();
    RETURN_IF_ERROR(OwnFault(made.status()));
    connection_ = *std::move(made);
    failed_ = false;
    if (database_.migrated_) return absl::OkStatus();
    RETURN_IF_ERROR(Run("SELECT 1"));  // a server that cannot be reached is not worth the retries
    LiftDeadline();
    const absl::Status migrated = database_.MigrateWithRetries(connection_);
    failed_ = !migrated.ok();
    return OwnFault(migrated);
  }

  absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) override {
    if (statement.find(kNowMs) != std::string::npos) {
      return Query(absl::StrReplaceAll(statement, {{kNowMs, database_.backend_.dialect.now_ms}}),
                   parameters);
    }
    absl::StatusOr<Rows> rows = database_.watch_.Query(
        *connection_, deadline_.value_or(Clock::now() + kPatience), statement, parameters);
    if (rows.ok()) return rows;
    failed_ = true;
    unanswered_ = absl::IsDeadlineExceeded(rows.status());
    return OwnFault(rows.status());
  }

  absl::Status CheckDurable() { return OwnFault(connection_->CheckDurable()); }

  void RollBack() {
    if (!failed_) Run("ROLLBACK").IgnoreError();
  }

 private:
  Database& database_;
  std::unique_ptr<Connection> connection_;
  std::optional<Clock::time_point> deadline_;
  bool failed_ = false;
  bool unanswered_ = false;
};

absl::StatusOr<std::unique_ptr<Database::Loan>> Database::Borrow(
    Clock::time_point deadline, const std::function<absl::Status(Session&)>& start) {
  std::unique_ptr<Connection> idle;
  {
    std::unique_lock lock(mutex_);
    const bool free =
        returned_.wait_until(lock, deadline, [this] { return lent_ < kMostConnections; });
    if (!free) return TooBusy();
    ++lent_;
    if (!idle_.empty()) {
      idle = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  auto loan = std::make_unique<Loan>(*this, std::move(idle), deadline);
  RETURN_IF_ERROR(CheckTimeLeft(deadline));
  if (loan->connected()) {
    const auto began = Clock::now();
    absl::Status status = start(*loan);
    if (status.ok()) return loan;
    // A dead connection fails at once. A slow failure is the store's own, and would only repeat.
    const bool quick = !loan->unanswered() && Clock::now() - began < kPatience / 2;
    if (!absl::IsUnavailable(status) || !quick) return status;
  }
  RETURN_IF_ERROR(loan->Reconnect());
  RETURN_IF_ERROR(start(*loan));
  return loan;
}

// SQLite does not wait for the lock with which it changes its journal, so replicas that start
// together can turn each other away.
absl::Status Database::MigrateWithRetries(std::unique_ptr<Connection>& connection) {
  const auto deadline = Clock::now() + kPatience;
  absl::Status status = Migrate(*connection);
  while (absl::IsUnavailable(status) && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ASSIGN_OR_RETURN(connection, backend_.connect());
    status = Migrate(*connection);
  }
  if (status.ok()) migrated_ = true;
  return status;
}

absl::Status Database::CheckNotNewer(size_t version) const {
  if (version <= migrations_.size()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Format("it has schema version %d, newer than this release's %d; upgrade Furrow", version,
             migrations_.size()));
}

absl::StatusOr<size_t> Database::SchemaVersion(Session& session) {
  if (!backend_.dialect.list_doubts.empty()) {
    ASSIGN_OR_RETURN(const Rows doubts, session.Query(backend_.dialect.list_doubts, {}));
    if (!doubts.empty()) return absl::FailedPreconditionError(doubts[0].Text(0));
  }
  ASSIGN_OR_RETURN(const Rows tables, session.Query(backend_.dialect.list_tables, {}));
  if (tables.empty()) return 0;
  if (std::ranges::none_of(tables,
                           [](const Record& row) { return row.Text(0) == "furrow_schema"; })) {
    return absl::FailedPreconditionError("it holds another program's tables");
  }
  ASSIGN_OR_RETURN(const Rows rows, session.Query("SELECT MAX(version) FROM furrow_schema", {}));
  RETURN_IF_ERROR(CheckNotNewer(rows[0].Int(0)));
  return rows[0].Int(0);
}

// On an error the caller closes the session, and so undoes a half-done migration.
absl::Status Database::Migrate(Connection& session) {
  const Dialect& dialect = backend_.dialect;
  ASSIGN_OR_RETURN(size_t version, SchemaVersion(session));
  if (version == 0) RETURN_IF_ERROR(RunAll(session, dialect.create));
  RETURN_IF_ERROR(RunAll(session, dialect.adopt));
  if (version == migrations_.size()) return absl::OkStatus();

  RETURN_IF_ERROR(RunAll(session, dialect.begin_writing));
  // Another replica may have got there first.
  ASSIGN_OR_RETURN(version, SchemaVersion(session));
  RETURN_IF_ERROR(RunAll(session, dialect.begin_migrating));
  if (version == 0) RETURN_IF_ERROR(session.Run("CREATE TABLE furrow_schema (version BIGINT)"));
  for (; version < migrations_.size(); ++version) {
    for (const std::string& statement : migrations_[version]) {
      const std::string spelled = absl::StrReplaceAll(statement, {{"{name}", dialect.name_type},
                                                                  {"{bytes}", dialect.bytes_type},
                                                                  {"{find}", dialect.find}});
      RETURN_IF_ERROR(session.QueryUntil(Clock::now() + kMigrationPatience, spelled, {}).status());
    }
    RETURN_IF_ERROR(session.Run("INSERT INTO furrow_schema VALUES ($1)", {version + 1}));
  }
  return session.QueryUntil(Clock::now() + kMigrationPatience, "COMMIT", {}).status();
}

absl::Status Database::Prepare() {
  const absl::Status status =
      Borrow(watch_.Deadline(), [](Session& /*session*/) { return absl::OkStatus(); }).status();
  return status.ok() ? status : absl::Status(status.code(), ForOperator(backend_, status));
}

absl::Status Database::Logged(absl::Status status) {
  if (!status.GetPayload(kOwnFault).has_value()) return status;
  std::unique_lock lock(mutex_);
  const bool due = Clock::now() >= next_log_;
  if (due) next_log_ = Clock::now() + kLogInterval;
  lock.unlock();
  if (due) spdlog::error("{}", ForOperator(backend_, status));
  status.ErasePayload(kOwnFault);
  return status;
}

absl::Status Database::CheckRoom(size_t bytes) {
  if (backend_.has_room(bytes)) return absl::OkStatus();
  return Logged(OwnFault(absl::ResourceExhaustedError("its disk is full")));
}

absl::StatusOr<Rows> Database::Query(const std::string& statement, Parameters parameters) {
  Rows rows;
  if (!migrated_ && !backend_.exists()) return rows;
  const auto read = [&](Session& session) -> absl::Status {
    ASSIGN_OR_RETURN(rows, session.Query(statement, parameters));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Observed(/*writes=*/false, [&](Clock::time_point deadline) {
    return Borrow(deadline, read).status();
  }));
  return rows;
}

absl::Status Database::Observed(bool writes,
                                const std::function<absl::Status(Clock::time_point)>& use) {
  const auto start = Clock::now();
  const Clock::time_point deadline = watch_.Deadline();
  absl::Status status = CheckTimeLeft(deadline);
  if (status.ok()) status = use(deadline);
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  if (observer_) observer_({writes, status.GetPayload(kOwnFault).has_value(), elapsed.count()});
  return Logged(std::move(status));
}

absl::Status Database::Write(const std::function<absl::Status(Transaction&)>& body) {
  return Observed(/*writes=*/true, [&](Clock::time_point deadline) {
    const std::unique_lock turn(writing_, deadline - Clock::now());
    return turn ? Commit(deadline, backend_.dialect.begin_writing, body) : TooBusy();
  });
}

absl::Status Database::WriteApart(const std::function<absl::Status(Transaction&)>& body) {
  const std::vector<std::string>& begin = backend_.dialect.begin_apart;
  if (begin.empty()) return Write(body);
  return Observed(/*writes=*/true,
                  [&](Clock::time_point deadline) { return Commit(deadline, begin, body); });
}

absl::Status Database::Scrub() {
  if (!backend_.scrub) return absl::OkStatus();
  return Observed(/*writes=*/true, [&](Clock::time_point deadline) {
    const std::unique_lock turn(writing_, deadline - Clock::now());
    if (!turn) return TooBusy();
    const absl::StatusOr<std::unique_ptr<Connection>> connection = backend_.connect();
    return OwnFault(connection.ok() ? backend_.scrub(**connection) : connection.status());
  });
}

absl::Status Database::Commit(Clock::time_point deadline, const std::vector<std::string>& begin,
                              const std::function<absl::Status(Transaction&)>& body) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Loan> loan,
                   Borrow(deadline, [&](Session& session) { return RunAll(session, begin); }));
  loan->LiftDeadline();
  absl::Cleanup roll_back = [&] { loan->RollBack(); };
  RETURN_IF_ERROR(loan->CheckDurable());
  // A newer release may have migrated the store since this replica started. A retry can reach it.
  ASSIGN_OR_RETURN(
      const Rows state,
      loan->Query(Format("SELECT MAX(version), %s FROM furrow_schema", backend_.dialect.now_ms),
                  {}));
  if (const absl::Status newer = CheckNotNewer(state[0].Int(0)); !newer.ok()) {
    return OwnFault(absl::UnavailableError(newer.message()));
  }
  Transaction transaction{*loan, state[0].Int(1)};
  RETURN_IF_ERROR(body(transaction));
  std::move(roll_back).Cancel();
  RETURN_IF_ERROR(loan->Run("COMMIT"));
  return loan->CheckDurable();
}

}  // namespace furrow::sql
