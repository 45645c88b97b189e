#pragma once

#include <string>
#include <vector>

#include "server/store/owners.h"
#include "server/store/sql/database.h"

namespace furrow {

// Something that was done to a model.
struct Change {
  std::string name;
  std::string action;  // as v1.Change lists them
  std::string alias;
  uint32_t number = 0;
  uint32_t previous_number = 0;  // where the alias pointed before
  std::string actor;
  std::string note;

  // Set by the store. Writes take turns, so ids rise in the order of their commits, by one.
  int64_t id = 0;
  int64_t time_ms = 0;
};

// The action of an owner's erasure, whose line has no name.
inline constexpr char kEraseAction[] = "erase";

// Refused for a name whose owner is being erased.
absl::Status RecordChange(sql::Transaction& transaction, const Change& change);

// The record of changes. Erasure and pruning delete lines, but never the latest, so no id is used
// twice. Thread-safe.
class ChangeLog {
 public:
  explicit ChangeLog(sql::Database& database) : database_(database) {}

  // The latest first, from before the given id. An empty name means all the owner's models.
  absl::StatusOr<std::vector<Change>> List(const std::string& name, int64_t before_id, size_t count,
                                           std::string_view owner);

 private:
  sql::Database& database_;
};

}  // namespace furrow
