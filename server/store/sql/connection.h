#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace furrow::sql {

using Clock = std::chrono::steady_clock;

// How long a read or the start of a write may take, all its waits included, and then each further
// statement. None moves more than a few MiB. It leaves a call a second to be refused within ten.
inline constexpr std::chrono::seconds kPatience(9);

// Any bytes. Plain text must be UTF-8 without NUL, so whatever a user wrote freely goes as this.
struct Bytes {
  std::string_view data;
};

// A value for $1, $2 and so on. Values never enter a statement's text.
struct Parameter {
  // NOLINTBEGIN(google-explicit-constructor): a call lists its values as they are.
  Parameter(std::integral auto number) : value(static_cast<int64_t>(number)) {}
  Parameter(const std::convertible_to<std::string_view> auto& text)
      : value(std::string_view(text)) {}
  Parameter(Bytes bytes) : value(bytes) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<int64_t, std::string_view, Bytes> value;
};

using Parameters = absl::Span<const Parameter>;

// One row of a result. NULL reads as zero or as empty.
struct Record {
  struct Cell {
    int64_t number = 0;
    std::string text;  // or bytes
  };

  int64_t Int(size_t column) const { return cells[column].number; }
  const std::string& Text(size_t column) const { return cells[column].text; }

  std::vector<Cell> cells;
};

using Rows = std::vector<Record>;

template <typename ToRecord>
auto Convert(const Rows& rows, const ToRecord& to_record) {
  std::vector<decltype(to_record(rows[0]))> records;
  records.reserve(rows.size());
  for (const Record& row : rows) records.push_back(to_record(row));
  return records;
}

// Runs one statement at a time, in the SQL that SQLite and PostgreSQL share. An error is
// UNAVAILABLE if trying again later may help, and RESOURCE_EXHAUSTED for a full disk.
class Session {
 public:
  virtual ~Session() = default;

  virtual absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) = 0;

  absl::Status Run(const std::string& statement, Parameters parameters = {}) {
    return Query(statement, parameters).status();
  }
};

// A session on one connection, for one thread at a time. An error's message is fit for any caller:
// what may tell a path, a host or a role goes in its payload kForOperator.
class Connection : public Session {
 public:
  static constexpr char kForOperator[] = "furrow/operator";

  // DEADLINE_EXCEEDED if the database gave no answer at all.
  virtual absl::StatusOr<Rows> QueryUntil(Clock::time_point deadline, const std::string& statement,
                                          Parameters parameters) = 0;

  // Fails if what this connection commits would not be found by the next.
  virtual absl::Status CheckDurable() { return absl::OkStatus(); }

  absl::StatusOr<Rows> Query(const std::string& statement, Parameters parameters) final {
    return QueryUntil(Clock::now() + kPatience, statement, parameters);
  }
};

// All that differs between the databases' SQL.
struct Dialect {
  // Opens a transaction that holds the store's one write lock.
  std::vector<std::string> begin_writing;
  // Opens one that locks only the rows that it writes. Empty if the database has no such thing.
  std::vector<std::string> begin_apart;
  // Each holds the lock whose number is $1 until such a transaction ends: with others, or alone.
  std::string share_lock;
  std::string take_lock;
  // An expression for the database's own clock, in milliseconds since 1970.
  std::string now_ms;
  // Gives the name of each table that is, or would be, in the way of ours.
  std::string list_tables;
  // If not empty, gives a reason why it is unclear which tables are ours, or no row.
  std::string list_doubts;
  // Run on a database that has no tables yet.
  std::vector<std::string> create;
  // Run once the schema is known to be ours, since they may change the database.
  std::vector<std::string> adopt;
  // Run in a migration's transaction, before its statements.
  std::vector<std::string> begin_migrating;
  // The function that gives the place of one text in another, from 1, or 0.
  std::string find;
  // Column types: text that sorts by its bytes, and bytes.
  std::string name_type;
  std::string bytes_type;
};

// One database, and how to reach it.
struct Backend {
  std::string description;  // for the operator; never holds a password
  Dialect dialect;
  // Whether there is anything to read yet.
  std::function<bool()> exists;
  // Whether this many bytes can be added and still leave the room that deleting them would take.
  std::function<bool(size_t bytes)> has_room = [](size_t /*bytes*/) { return true; };
  // Makes the database if need be. A server is not contacted until the first statement.
  std::function<absl::StatusOr<std::unique_ptr<Connection>>()> connect;
  // Leaves nothing in its files of what was deleted. Empty where only its operator can.
  std::function<absl::Status(Connection&)> scrub;
};

Backend SqliteBackend(const std::string& path);
absl::StatusOr<Backend> PostgresBackend(const std::string& url);

}  // namespace furrow::sql
