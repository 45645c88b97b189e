#include "server/upkeep/erasure_record.h"

#include <algorithm>
#include <array>
#include <thread>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/erasures.h"

namespace furrow {
namespace {

// By stage, from kDeleted on.
constexpr std::array<const char*, 3> kReceiptWords = {"deleted", "scrubbed", "reported"};

// Longer than a statement may take. While an erasure runs, `create_ms` is the time of its last
// step.
constexpr int64_t kStalledMs = 10'000;

// Far longer than any call that was in flight can last.
constexpr int64_t kReceiptMs = 86'400'000;

// So that no call which follows the erasure's reply is refused.
void OutlastTheDoubt() { std::this_thread::sleep_for(kErasureEndDoubt); }

// The actor on a line, and then the message.
std::string Encoded(ErasureProgress progress) {
  std::ranges::replace(progress.actor, '\n', ' ');
  return progress.actor + "\n" + progress.removed.SerializeAsString();
}

// Damaged counts must not keep an owner from being erased, so they start again from nothing.
ErasureProgress Decoded(const std::string& bytes) {
  const size_t line_end = bytes.find('\n');
  ErasureProgress progress{.actor = bytes.substr(0, line_end)};
  if (!progress.removed.ParseFromString(bytes.substr(line_end + 1))) progress.removed.Clear();
  return progress;
}

}  // namespace

ErasureRecord::ErasureRecord(sql::Database& database, std::string owner)
    : database_(database), owner_(std::move(owner)), tag_(OwnerTag(owner_)) {}

std::string ErasureRecord::KeyAt(Stage stage) const {
  if (stage == Stage::kRunning) return owner_;
  return Format(
      "%s %s", tag_,
      kReceiptWords.at(static_cast<size_t>(stage) - static_cast<size_t>(Stage::kDeleted)));
}

absl::StatusOr<ErasureRecord::State> ErasureRecord::ReadIn(sql::Session& session) const {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(
          Format("SELECT owner, counts FROM furrow_erasures WHERE owner = $2 OR %s", kReceiptOfTag),
          {tag_, owner_}));
  for (const Stage stage : {Stage::kRunning, Stage::kDeleted, Stage::kScrubbed, Stage::kReported}) {
    for (const sql::Record& row : rows) {
      if (row.Text(0) == KeyAt(stage)) return State{stage, Decoded(row.Text(1))};
    }
  }
  return State();
}

absl::Status ErasureRecord::Begin(const std::string& actor) const {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(State state, ReadIn(transaction.sql));
    if (state.stage == Stage::kRunning) return absl::OkStatus();
    if (state.stage == Stage::kReported) state.progress = {};
    state.progress.actor = actor;
    RETURN_IF_ERROR(
        transaction.sql.Run(Format("DELETE FROM furrow_erasures WHERE %s", kReceiptOfTag), {tag_}));
    return transaction.sql.Run("INSERT INTO furrow_erasures VALUES ($1, $2, $3)",
                               {owner_, sql::Bytes{Encoded(state.progress)}, transaction.now_ms});
  });
}

absl::StatusOr<bool> ErasureRecord::Write(const Body& body, bool apart) const {
  bool running = false;
  const auto write = [&](sql::Transaction& transaction) -> absl::Status {
    // This locks the row, so replicas that work on one erasure take turns.
    ASSIGN_OR_RETURN(
        const sql::Rows rows,
        transaction.sql.Query(
            "UPDATE furrow_erasures SET create_ms = $2 WHERE owner = $1 RETURNING counts",
            {owner_, transaction.now_ms}));
    running = !rows.empty();
    if (!running) return absl::OkStatus();
    ErasureProgress progress = Decoded(rows[0].Text(0));
    RETURN_IF_ERROR(body(transaction, progress));
    return transaction.sql.Run("UPDATE furrow_erasures SET counts = $2 WHERE owner = $1",
                               {owner_, sql::Bytes{Encoded(progress)}});
  };
  RETURN_IF_ERROR(apart ? database_.WriteApart(write) : database_.Write(write));
  return running;
}

absl::Status ErasureRecord::Advance(Stage from) const {
  const std::string next = KeyAt(static_cast<Stage>(static_cast<int>(from) + 1));
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run(Format("UPDATE furrow_erasures SET owner = $2%s WHERE owner = $1",
                                      from == Stage::kRunning ? ", create_ms = {now_ms}" : ""),
                               {KeyAt(from), next});
  }));
  if (from == Stage::kRunning) OutlastTheDoubt();
  return absl::OkStatus();
}

absl::Status ErasureRecord::Renew() const {
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run(
        Format("UPDATE furrow_erasures SET create_ms = {now_ms} WHERE %s", kReceiptOfTag), {tag_});
  }));
  OutlastTheDoubt();
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> StalledErasures(sql::Database& database) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   database.Query("SELECT owner FROM furrow_erasures WHERE owner NOT LIKE '% %' "
                                  "AND create_ms < {now_ms} - $1",
                                  {kStalledMs}));
  return sql::Convert(rows, [](const sql::Record& row) { return row.Text(0); });
}

absl::Status TendReceipts(sql::Database& database) {
  const std::string unscrubbed = " WHERE owner LIKE '% deleted' AND create_ms <= $1";
  const std::string expired =
      " WHERE (owner LIKE '% scrubbed' OR owner LIKE '% reported') AND create_ms < {now_ms} - $1";
  ASSIGN_OR_RETURN(const sql::Rows waiting,
                   database.Query("SELECT create_ms FROM furrow_erasures WHERE owner LIKE "
                                  "'% deleted' AND create_ms < {now_ms} - $1 ORDER BY 1",
                                  {kStalledMs}));
  if (!waiting.empty()) {
    RETURN_IF_ERROR(database.Scrub());
    RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
      return transaction.sql.Run(
          "UPDATE furrow_erasures SET owner = replace(owner, 'deleted', 'scrubbed')" + unscrubbed,
          {waiting.back().Int(0)});
    }));
  }
  ASSIGN_OR_RETURN(const sql::Rows old,
                   database.Query("SELECT owner FROM furrow_erasures" + expired, {kReceiptMs}));
  if (old.empty()) return absl::OkStatus();
  return database.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run("DELETE FROM furrow_erasures" + expired, {kReceiptMs});
  });
}

}  // namespace furrow
