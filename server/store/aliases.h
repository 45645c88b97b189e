#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/store/changes.h"

namespace furrow {

inline constexpr std::string_view kDefaultAlias = "default";

// For each alias of a name, the version that it points at, and then those that it pointed at
// before and that rollbacks would return to.
using Aliases = std::map<std::string, std::vector<uint32_t>, std::less<>>;

// 0 if there is no such alias.
uint32_t TargetOf(const Aliases& aliases, std::string_view alias);

absl::StatusOr<Aliases> ReadAliases(sql::Session& session, const std::string& name);

// What a caller asks of an alias. The caller has looked at both versions outside the transaction,
// so the move is ABORTED unless the alias still points at `from`.
struct AliasMove {
  std::string name;
  std::string alias{kDefaultAlias};
  uint32_t from = 0;  // 0 for a new alias
  uint32_t to = 0;
  std::string actor;
  std::string note;
};

absl::Status PromoteIn(sql::Transaction& transaction, const AliasMove& move);

// Thread-safe.
class AliasStore {
 public:
  explicit AliasStore(sql::Database& database) : database_(database) {}

  absl::StatusOr<Aliases> Of(const std::string& name) { return ReadAliases(database_, name); }

  // For each name in the range, ends included; without where the aliases pointed before.
  absl::StatusOr<std::map<std::string, Aliases>> Between(const std::string& first_name,
                                                         const std::string& last_name);

  absl::Status Promote(const AliasMove& move);

  // `to` must be where the alias pointed before.
  absl::Status RollBack(const AliasMove& move);

  absl::Status Remove(const std::string& name, const std::string& alias, const std::string& actor);

 private:
  sql::Database& database_;
};

}  // namespace furrow
