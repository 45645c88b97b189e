#pragma once

#include <functional>
#include <string>
#include <vector>

#include "furrow/v1/owner_service.pb.h"
#include "server/store/sql/database.h"

namespace furrow {

// How far an erasure has come. It is saved with each step, so its counts survive a crash.
struct ErasureProgress {
  v1::EraseOwnerResponse removed;
  std::string actor;  // for its line in the history; empty once that is written
};

// An owner's row in furrow_erasures, which server/store/erasures.h describes.
class ErasureRecord {
 public:
  // In order.
  enum class Stage { kNone, kRunning, kDeleted, kScrubbed, kReported };
  struct State {
    Stage stage = Stage::kNone;
    ErasureProgress progress;
  };
  using Body = std::function<absl::Status(sql::Transaction&, ErasureProgress&)>;

  ErasureRecord(sql::Database& database, std::string owner);

  sql::Database& database() const { return database_; }
  const std::string& owner() const { return owner_; }

  absl::StatusOr<State> Read() const { return ReadIn(database_); }

  // Unless it is running already. It goes on from counts that no caller has been told.
  absl::Status Begin(const std::string& actor) const;

  // One step's write, with the store's lock or `apart` from it. False, and nothing is written, if
  // another replica has ended the erasure: the owner's names may be in use again.
  absl::StatusOr<bool> Write(const Body& body, bool apart = false) const;

  // Moves it to the next stage, if it is at `from`. Only a running one has the owner's name.
  absl::Status Advance(Stage from) const;

  // Makes an erasure that has ended count as having ended now.
  absl::Status Renew() const;

 private:
  absl::StatusOr<State> ReadIn(sql::Session& session) const;
  std::string KeyAt(Stage stage) const;

  sql::Database& database_;
  std::string owner_;
  std::string tag_;
};

// The owners whose erasure is running, but has had no step for a while.
absl::StatusOr<std::vector<std::string>> StalledErasures(sql::Database& database);

// Scrubs the store if an erasure stalled just before that, and deletes old receipts.
absl::Status TendReceipts(sql::Database& database);

}  // namespace furrow
