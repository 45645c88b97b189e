#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "engine/data/late_library.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/sql/connection.h"

namespace furrow::sql {
namespace {

using Handle = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Type numbers from pg_type, which libpq's headers do not name.
constexpr Oid kBytea = 17;
constexpr Oid kInt8 = 20;
constexpr Oid kInt4 = 23;
constexpr Oid kText = 25;
constexpr int kBinary = 1;

// Every setting lasts for one transaction, since a pooler gives the session to others afterward.
// The server gives up before we do, so that a statement that waits for a lock is not left behind.
constexpr char kLimitRead[] = "SELECT set_config('statement_timeout', '8s', true)";
static_assert(kPatience > std::chrono::seconds(8));

// A frozen replica holds the write lock for about 5 s; the default lease is three times that, so
// the others keep their jobs. The server's own timeout ends one that froze between two statements.
// One that froze while sending a statement counts as active, so whoever waits for the lock ends it.
// The lock's two numbers are "furr" and "ow" in ASCII.
constexpr char kTakeWriteLock[] = R"(DO $$ BEGIN
  SET LOCAL idle_in_transaction_session_timeout = '5s';
  SET LOCAL statement_timeout = '8s';
  SET LOCAL lock_timeout = '1s';
  LOOP
    BEGIN
      PERFORM pg_advisory_xact_lock(1718973042, 28535);
      EXIT;
    EXCEPTION WHEN lock_not_available THEN
      PERFORM pg_stat_clear_snapshot();
      PERFORM pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND classid = 1718973042 AND objid = 28535 AND granted
          AND datname = current_database() AND wait_event_type = 'Client'
          AND state_change < clock_timestamp() - interval '5s';
      IF clock_timestamp() > statement_timestamp() + interval '7.5s' THEN RAISE; END IF;
    END;
  END LOOP;
  SET LOCAL lock_timeout = 0;
END $$)";

// As above, a frozen replica loses its rows' locks after 5 s.
constexpr char kLimitWrite[] =
    "SELECT set_config('statement_timeout', '8s', true), "
    "set_config('idle_in_transaction_session_timeout', '5s', true)";

// The default search path starts with the schema that is named for the role, so another role, or a
// new schema of that name, may see other tables than before. A path without "$user" was chosen.
constexpr char kListDoubts[] = R"(
  SELECT 'it has Furrow''s tables in schema ' || string_agg(schemaname, ' and ' ORDER BY schemaname)
    || '; choose where they are, or shall be, with ALTER ROLE ... SET search_path = SCHEMA'
  FROM pg_tables WHERE tablename = 'furrow_schema'
  HAVING strpos(current_setting('search_path'), '$user') > 0 AND COUNT(*) > 0
    AND COUNT(*) FILTER (WHERE schemaname = ANY (current_schemas(false))) <> 1)";

// New tables go beside the old, and not into the first schema of the path.
constexpr char kStayInSchema[] =
    "SELECT set_config('search_path', relnamespace::regnamespace::text, true) FROM pg_class "
    "WHERE oid = to_regclass('furrow_schema')";

// The words of libpq and of the server may name hosts, roles and databases.
absl::Status Failure(absl::StatusCode code, const std::string& for_callers, std::string own_words) {
  absl::RemoveExtraAsciiWhitespace(&own_words);
  absl::Status failure(code, for_callers);
  failure.SetPayload(Connection::kForOperator, absl::Cord(own_words));
  return failure;
}

absl::Status Unreachable(std::string own_words) {
  return Failure(absl::StatusCode::kUnavailable, "it cannot be reached", std::move(own_words));
}

absl::Status NoAnswer() { return absl::DeadlineExceededError("it did not answer in time"); }

// By the classes of PostgreSQL's error codes (its manual, appendix A).
absl::Status ErrorOf(const PGresult* result) {
  const char* field = LOADED(PQresultErrorField)(result, PG_DIAG_SQLSTATE);
  if (field == nullptr) return Unreachable(LOADED(PQresultErrorMessage)(result));
  const std::string_view state = field;
  if (state == "53100") return absl::ResourceExhaustedError("its disk is full");
  absl::StatusCode code =
      state == "42501" ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kInternal;
  for (const char* passing : {"08", "25", "40", "53", "55", "57", "58"}) {
    if (state.starts_with(passing)) code = absl::StatusCode::kUnavailable;
  }
  // The primary message alone, as the details quote rows.
  return Failure(code, Format("it gave the error SQLSTATE %s", state),
                 LOADED(PQresultErrorField)(result, PG_DIAG_MESSAGE_PRIMARY));
}

Rows ReadRows(const PGresult* result) {
  Rows rows(LOADED(PQntuples)(result));
  for (int row = 0; row < LOADED(PQntuples)(result); ++row) {
    for (int column = 0; column < LOADED(PQnfields)(result); ++column) {
      const std::string_view bytes(LOADED(PQgetvalue)(result, row, column),
                                   LOADED(PQgetlength)(result, row, column));
      Record::Cell& cell = rows[row].cells.emplace_back();
      if (const Oid type = LOADED(PQftype)(result, column); type != kInt8 && type != kInt4) {
        cell.text = bytes;
        continue;
      }
      uint64_t big_endian = 0;
      for (const unsigned char byte : bytes) big_endian = big_endian << 8 | byte;
      cell.number = static_cast<int64_t>(big_endian);
    }
  }
  return rows;
}

absl::StatusOr<Handle> ConnectToPostgres(const std::string& url) {
  // The URL's own settings override those before it.
  const std::array<const char*, 6> keys = {"connect_timeout",      "application_name",
                                           "target_session_attrs", "dbname",
                                           "client_encoding",      nullptr};
  const std::array<const char*, 6> values = {"5",         "furrow", "primary",
                                             url.c_str(), "UTF8",   nullptr};
  const Clock::time_point began = Clock::now();
  Handle handle(LOADED(PQconnectdbParams)(keys.data(), values.data(), /*expand_dbname=*/1),
                LOADED(PQfinish));
  if (LOADED(PQstatus)(handle.get()) != CONNECTION_OK ||
      LOADED(PQsetnonblocking)(handle.get(), 1) != 0 ||
      LOADED(PQenterPipelineMode)(handle.get()) != 1) {
    // libpq tells a timeout from a refusal only in words. Its shortest timeout is over a second.
    const bool refused = Clock::now() - began < std::chrono::seconds(1);
    return Failure(refused ? absl::StatusCode::kUnavailable : absl::StatusCode::kDeadlineExceeded,
                   "it cannot be reached", LOADED(PQerrorMessage)(handle.get()));
  }
  LOADED(PQsetNoticeProcessor)(
      handle.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  return handle;
}

// Connects on another thread. libpq blocks while it looks up a name, and only its blocking call
// goes on to the next address when one is silent. An attempt that outlasts its caller passes to the
// next, so there are never more threads than the pool has connections. Thread-safe.
class Connector {
 public:
  explicit Connector(std::string url) : url_(std::move(url)) {}

  absl::StatusOr<Handle> Connect(Clock::time_point deadline) {
    ASSIGN_OR_RETURN(Attempt attempt, NextAttempt());
    if (attempt.wait_until(deadline) == std::future_status::ready) return attempt.get();
    const std::lock_guard lock(mutex_);
    unfinished_.push_back(std::move(attempt));
    return NoAnswer();
  }

 private:
  using Attempt = std::future<absl::StatusOr<Handle>>;

  absl::StatusOr<Attempt> NextAttempt() {
    const std::lock_guard lock(mutex_);
    while (!unfinished_.empty()) {
      Attempt attempt = std::move(unfinished_.back());
      unfinished_.pop_back();
      // The outcome of one that has ended meanwhile may be old.
      if (attempt.wait_for(Clock::duration::zero()) != std::future_status::ready) return attempt;
    }
    std::packaged_task<absl::StatusOr<Handle>()> task(std::bind_front(ConnectToPostgres, url_));
    Attempt attempt = task.get_future();
    try {
      std::thread(std::move(task)).detach();
    } catch (const std::system_error& error) {
      return Unreachable(Format("no thread can be started: %s", error.what()));
    }
    return attempt;
  }

  const std::string url_;
  std::mutex mutex_;
  std::vector<Attempt> unfinished_;  // guarded by mutex_
};

// Sends without blocking, since libpq's own calls would wait for ever on a frozen server.
class PostgresSession final : public Connection {
 public:
  explicit PostgresSession(std::shared_ptr<Connector> connector)
      : connector_(std::move(connector)) {}

  absl::StatusOr<Rows> QueryUntil(Clock::time_point deadline, const std::string& statement,
                                  Parameters parameters) override {
    if (!handle_) {
      ASSIGN_OR_RETURN(handle_, connector_->Connect(deadline));
    }
    // What is sent before one sync is one transaction, and takes one round trip.
    const bool lone_read = LOADED(PQtransactionStatus)(handle_.get()) == PQTRANS_IDLE &&
                           statement.starts_with("SELECT");
    if ((lone_read && !Send(kLimitRead, {})) || !Send(statement, parameters) ||
        LOADED(PQpipelineSync)(handle_.get()) != 1) {
      return Broken();
    }
    return Receive(deadline);
  }

 private:
  absl::Status Broken() { return Unreachable(LOADED(PQerrorMessage)(handle_.get())); }

  // The first error before the sync, or else the last statement's rows.
  absl::StatusOr<Rows> Receive(Clock::time_point deadline) {
    absl::StatusOr<Rows> rows = Rows();
    bool between = false;
    while (LOADED(PQstatus)(handle_.get()) == CONNECTION_OK) {
      RETURN_IF_ERROR(AwaitResult(deadline));
      const Result result(LOADED(PQgetResult)(handle_.get()), LOADED(PQclear));
      // One null follows each statement. After a second there is nothing more to come.
      if (std::exchange(between, !result) && !result) break;
      if (!result) continue;
      const ExecStatusType status = LOADED(PQresultStatus)(result.get());
      if (status == PGRES_PIPELINE_SYNC) return rows;
      if (!rows.ok()) continue;
      if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK) {
        rows = ReadRows(result.get());
      } else {
        rows = ErrorOf(result.get());
      }
    }
    return Broken();
  }

  bool Send(const std::string& statement, Parameters parameters) {
    std::deque<std::string> numbers;
    std::vector<Oid> types;
    std::vector<const char*> values;
    std::vector<int> lengths;
    std::vector<int> formats;
    const auto add = [&](Oid type, std::string_view bytes) {
      types.push_back(type);
      values.push_back(bytes.empty() ? "" : bytes.data());
      lengths.push_back(static_cast<int>(bytes.size()));
      formats.push_back(type == kInt8 ? 0 : kBinary);
    };
    for (const Parameter& parameter : parameters) {
      if (const auto* text = std::get_if<std::string_view>(&parameter.value)) {
        add(kText, *text);
      } else if (const auto* bytes = std::get_if<Bytes>(&parameter.value)) {
        add(kBytea, bytes->data);
      } else {
        add(kInt8, numbers.emplace_back(std::to_string(std::get<int64_t>(parameter.value))));
      }
    }
    return LOADED(PQsendQueryParams)(handle_.get(), statement.c_str(),
                                     static_cast<int>(types.size()), types.data(), values.data(),
                                     lengths.data(), formats.data(), kBinary) == 1;
  }

  absl::Status AwaitResult(Clock::time_point deadline) {
    while (true) {
      const int unsent = LOADED(PQflush)(handle_.get());
      if (unsent < 0) return Broken();
      if (unsent == 0 && LOADED(PQisBusy)(handle_.get()) == 0) return absl::OkStatus();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (left.count() <= 0) return NoAnswer();
      pollfd socket{LOADED(PQsocket)(handle_.get()), POLLIN};
      if (unsent > 0) socket.events |= POLLOUT;
      poll(&socket, 1, static_cast<int>(left.count()));
      if (LOADED(PQconsumeInput)(handle_.get()) == 0) return Broken();
    }
  }

  std::shared_ptr<Connector> connector_;
  Handle handle_{nullptr, LOADED(PQfinish)};
};

// libpq's message for a bad URL quotes it, password and all, so ours says less. An unescaped "@"
// or "/" in a password parses, as does "&password=" without a "?" before it, and would put the
// password in the host or the database's name.
absl::StatusOr<std::string> Describe(const std::string& url) {
  PQconninfoOption* parsed = LOADED(PQconninfoParse)(url.c_str(), nullptr);
  std::map<std::string, std::string> parts;
  for (const auto* part = parsed; part != nullptr && part->keyword != nullptr; ++part) {
    if (part->val != nullptr) parts[part->keyword] = part->val;
  }
  const std::string place = Format("%s%s%s/%s", parts["host"], parts["port"].empty() ? "" : ":",
                                   parts["port"], parts["dbname"]);
  const bool valid = parsed != nullptr && place.find_first_of("@=") == std::string::npos;
  LOADED(PQconninfoFree)(parsed);
  if (valid) return "postgresql://" + place;
  return absl::InvalidArgumentError(
      "the store's URL is malformed; expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
      "special characters percent-encoded");
}

}  // namespace

absl::StatusOr<Backend> PostgresBackend(const std::string& url) {
  RETURN_IF_ERROR(LoadLibrary(FURROW_LIBPQ));
  ASSIGN_OR_RETURN(std::string description, Describe(url));
  return Backend{
      .description = std::move(description),
      .dialect = {.begin_writing = {"BEGIN ISOLATION LEVEL READ COMMITTED", kTakeWriteLock},
                  .begin_apart = {"BEGIN ISOLATION LEVEL READ COMMITTED", kLimitWrite},
                  .share_lock = "SELECT pg_advisory_xact_lock_shared($1)",
                  .take_lock = "SELECT pg_advisory_xact_lock($1)",
                  .now_ms = "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
                  .list_tables =
                      "SELECT tablename FROM pg_tables WHERE schemaname = "
                      "ANY (current_schemas(false)) AND starts_with(tablename, 'furrow_')",
                  .list_doubts = kListDoubts,
                  .begin_migrating = {"SET LOCAL statement_timeout = 0", kStayInSchema},
                  .find = "strpos",
                  .name_type = "TEXT COLLATE \"C\"",
                  .bytes_type = "BYTEA"},
      .exists = [] { return true; },
      .connect = [connector = std::make_shared<Connector>(
                      url)] { return std::make_unique<PostgresSession>(connector); },
  };
}

}  // namespace furrow::sql
