#include "server/store/sql/database.h"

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

// Marks an error as the database's own.
constexpr char kOwnFault[] = "furrow/store";

absl::Status Named(const Backend& backend, const absl::Status& status) {
  if (status.ok()) return status;
  absl::Status named(status.code(),
                     Format("the store %s failed: %s", backend.description, status.message()));
  named.SetPayload(kOwnFault, {});
  return named;
}

absl::Status TooBusy(const Backend& backend) {
  return Named(backend, absl::UnavailableError("too many calls are waiting for it"));
}

}  // namespace

// A place in the pool, and the connection in it. One that has failed is closed rather than reused,
// which also ends its transaction.
class Database::Loan final : public Session {
 public:
  Loan(Database& database, std::unique_ptr<Session> idle)
      : database_(database), session_(std::move(idle)) {}

  ~Loan() override {
    if (failed_) session_.reset();
    const std::lock_guard lock(database_.mutex_);
    if (session_) database_.idle_.push_back(std::move(session_));
    --database_.lent_;
    database_.returned_.notify_one();
  }

  bool connected() const { return session_ != nullptr; }

  absl::Status Reconnect() {
    session_.reset();
    failed_ = false;
    ASSIGN_OR_RETURN(session_, database_.Connect());
    return absl::OkStatus();
  }

  absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) override {
    absl::StatusOr<Rows> rows = session_->Query(statement, parameters);
    if (rows.ok()) return rows;
    failed_ = true;
    return Named(database_.backend_, rows.status());
  }

  void RollBack() {
    if (!failed_) Run("ROLLBACK").IgnoreError();
  }

 private:
  Database& database_;
  std::unique_ptr<Session> session_;
  bool failed_ = false;
};

absl::StatusOr<std::unique_ptr<Database::Loan>> Database::Borrow(
    const std::function<absl::Status(Session&)>& start) {
  std::unique_ptr<Session> idle;
  {
    std::unique_lock lock(mutex_);
    if (!returned_.wait_for(lock, kPatience, [this] { return lent_ < kMostConnections; })) {
      return TooBusy(backend_);
    }
    ++lent_;
    if (!idle_.empty()) {
      idle = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  auto loan = std::make_unique<Loan>(*this, std::move(idle));
  if (loan->connected()) {
    const auto began = std::chrono::steady_clock::now();
    absl::Status status = start(*loan);
    if (status.ok()) return loan;
    // A dead connection fails at once. A slow failure is the store's own, and would only repeat.
    const bool quick = std::chrono::steady_clock::now() - began < kPatience / 2;
    if (!absl::IsUnavailable(status) || !quick) return status;
  }
  RETURN_IF_ERROR(Named(backend_, loan->Reconnect()));
  RETURN_IF_ERROR(start(*loan));
  return loan;
}

absl::StatusOr<std::unique_ptr<Session>> Database::Connect() {
  ASSIGN_OR_RETURN(std::unique_ptr<Session> session, backend_.connect());
  if (migrated_) return session;
  // SQLite does not wait for the lock with which it changes its journal, so replicas that start
  // together can turn each other away.
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  absl::Status status = Migrate(*session);
  while (absl::IsUnavailable(status) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ASSIGN_OR_RETURN(session, backend_.connect());
    status = Migrate(*session);
  }
  RETURN_IF_ERROR(status);
  migrated_ = true;
  return session;
}

absl::Status Database::CheckNotNewer(size_t version) const {
  if (version <= migrations_.size()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Format("it has schema version %d, newer than this release's %d; upgrade Furrow", version,
             migrations_.size()));
}

absl::StatusOr<size_t> Database::SchemaVersion(Session& session) {
  ASSIGN_OR_RETURN(const Rows tables, session.Query(backend_.dialect.list_tables, {}));
  if (tables.empty()) return 0;
  if (std::ranges::none_of(tables, [](const Row& row) { return row.Text(0) == "furrow_schema"; })) {
    return absl::FailedPreconditionError("it holds another program's tables");
  }
  ASSIGN_OR_RETURN(const Rows rows, session.Query("SELECT MAX(version) FROM furrow_schema", {}));
  RETURN_IF_ERROR(CheckNotNewer(rows[0].Int(0)));
  return rows[0].Int(0);
}

absl::Status Database::BeginWriting(Session& session) {
  for (const std::string& step : backend_.dialect.begin_writing) RETURN_IF_ERROR(session.Run(step));
  return absl::OkStatus();
}

// On an error the caller closes the session, and so undoes a half-done migration.
absl::Status Database::Migrate(Session& session) {
  const Dialect& dialect = backend_.dialect;
  ASSIGN_OR_RETURN(size_t version, SchemaVersion(session));
  if (version == 0) {
    for (const std::string& step : dialect.create) RETURN_IF_ERROR(session.Run(step));
  }
  for (const std::string& step : dialect.adopt) RETURN_IF_ERROR(session.Run(step));
  if (version == migrations_.size()) return absl::OkStatus();

  RETURN_IF_ERROR(BeginWriting(session));
  // Another replica may have got there first.
  ASSIGN_OR_RETURN(version, SchemaVersion(session));
  if (version == 0) RETURN_IF_ERROR(session.Run("CREATE TABLE furrow_schema (version BIGINT)"));
  for (; version < migrations_.size(); ++version) {
    for (const std::string& statement : migrations_[version]) {
      RETURN_IF_ERROR(session.Run(absl::StrReplaceAll(
          statement, {{"{name}", dialect.name_type}, {"{bytes}", dialect.bytes_type}})));
    }
    RETURN_IF_ERROR(session.Run("INSERT INTO furrow_schema VALUES ($1)", {version + 1}));
  }
  return session.Run("COMMIT");
}

absl::Status Database::Prepare() {
  return Borrow([](Session& /*session*/) { return absl::OkStatus(); }).status();
}

absl::Status Database::CheckRoom(size_t bytes) const {
  if (backend_.has_room(bytes)) return absl::OkStatus();
  return Named(backend_, absl::ResourceExhaustedError("its disk is full"));
}

absl::StatusOr<Rows> Database::Query(const std::string& statement, Parameters parameters) {
  Rows rows;
  if (!migrated_ && !backend_.exists()) return rows;
  const auto read = [&](Session& session) -> absl::Status {
    ASSIGN_OR_RETURN(rows, session.Query(statement, parameters));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Observed(/*writes=*/false, [&] { return Borrow(read).status(); }));
  return rows;
}

absl::Status Database::Observed(bool writes, const std::function<absl::Status()>& use) {
  const auto start = std::chrono::steady_clock::now();
  absl::Status status = use();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (observer_) observer_({writes, status.GetPayload(kOwnFault).has_value(), elapsed.count()});
  return status;
}

absl::Status Database::Write(const std::function<absl::Status(Transaction&)>& body) {
  return Observed(/*writes=*/true, [&] { return Commit(body); });
}

absl::Status Database::Commit(const std::function<absl::Status(Transaction&)>& body) {
  const std::unique_lock turn(writing_, kPatience);
  if (!turn) return TooBusy(backend_);
  ASSIGN_OR_RETURN(const std::unique_ptr<Loan> loan,
                   Borrow([this](Session& session) { return BeginWriting(session); }));
  absl::Cleanup roll_back = [&] { loan->RollBack(); };
  // A newer release may have migrated the store since this replica started. A retry can reach it.
  ASSIGN_OR_RETURN(
      const Rows state,
      loan->Query(Format("SELECT MAX(version), %s FROM furrow_schema", backend_.dialect.now_ms),
                  {}));
  if (const absl::Status newer = CheckNotNewer(state[0].Int(0)); !newer.ok()) {
    return Named(backend_, absl::UnavailableError(newer.message()));
  }
  Transaction transaction{*loan, state[0].Int(1)};
  RETURN_IF_ERROR(body(transaction));
  std::move(roll_back).Cancel();
  return loan->Run("COMMIT");
}

}  // namespace furrow::sql
