#include "server/store/aliases.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/rollouts.h"

namespace furrow {
namespace {

// These bound what a replica holds for one name.
constexpr size_t kMostAliases = 32;
constexpr int kMostRollbacks = 100;

absl::Status MovedMeanwhile(const AliasMove& move) {
  return absl::AbortedError(
      Format("%s@%s was moved by another call meanwhile; look again", move.name, move.alias));
}

absl::Status Record(sql::Transaction& transaction, const char* action, const AliasMove& move) {
  RETURN_IF_ERROR(EndRolloutOfAliasIn(transaction, move.name, move.alias, move.to));
  return RecordChange(transaction,
                      {move.name, action, move.alias, move.to, move.from, move.actor, move.note});
}

}  // namespace

uint32_t TargetOf(const Aliases& aliases, std::string_view alias) {
  const auto found = aliases.find(alias);
  return found == aliases.end() ? 0 : found->second.front();
}

absl::StatusOr<Aliases> ReadAliases(sql::Session& session, const std::string& name) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(
          "SELECT alias, number FROM furrow_aliases WHERE name = $1 ORDER BY position DESC",
          {name}));
  Aliases aliases;
  for (const sql::Record& row : rows) {
    std::vector<uint32_t>& versions = aliases[row.Text(0)];
    // Deleting a version can leave another twice in a row.
    if (versions.empty() || versions.back() != row.Int(1)) versions.push_back(row.Int(1));
  }
  return aliases;
}

absl::Status PromoteIn(sql::Transaction& transaction, const AliasMove& move) {
  sql::Session& sql = transaction.sql;
  ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(sql, move.name));
  if (TargetOf(aliases, move.alias) != move.from) return MovedMeanwhile(move);
  if (move.from == 0 && aliases.size() >= kMostAliases) {
    return absl::FailedPreconditionError(
        Format("model %s has %d aliases, which is the limit", move.name, kMostAliases));
  }
  ASSIGN_OR_RETURN(const sql::Rows added,
                   sql.Query("INSERT INTO furrow_aliases SELECT name, $2, (SELECT "
                             "COALESCE(MAX(position), 0) + 1 FROM furrow_aliases WHERE name = $1 "
                             "AND alias = $2), number FROM furrow_versions "
                             "WHERE name = $1 AND number = $3 RETURNING position",
                             {move.name, move.alias, move.to}));
  if (added.empty()) {
    return absl::NotFoundError(Format("model %s has no version %d", move.name, move.to));
  }
  RETURN_IF_ERROR(
      sql.Run("DELETE FROM furrow_aliases WHERE name = $1 AND alias = $2 AND position < $3",
              {move.name, move.alias, added[0].Int(0) - kMostRollbacks}));
  return Record(transaction, "promote", move);
}

absl::StatusOr<std::map<std::string, Aliases>> AliasStore::Between(const std::string& first_name,
                                                                   const std::string& last_name) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(
          "SELECT name, alias, number FROM furrow_aliases AS one WHERE name BETWEEN $1 AND $2 AND "
          "position = (SELECT MAX(position) FROM furrow_aliases WHERE name = one.name AND alias = "
          "one.alias)",
          {first_name, last_name}));
  std::map<std::string, Aliases> names;
  for (const sql::Record& row : rows) names[row.Text(0)][row.Text(1)].push_back(row.Int(2));
  return names;
}

absl::Status AliasStore::Promote(const AliasMove& move) {
  return database_.Write(
      [&](sql::Transaction& transaction) { return PromoteIn(transaction, move); });
}

absl::Status AliasStore::RollBack(const AliasMove& move) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(Aliases aliases, ReadAliases(transaction.sql, move.name));
    const std::vector<uint32_t>& versions = aliases[move.alias];
    if (versions.size() < 2 || versions[0] != move.from || versions[1] != move.to) {
      return MovedMeanwhile(move);
    }
    RETURN_IF_ERROR(transaction.sql.Run(
        "DELETE FROM furrow_aliases WHERE name = $1 AND alias = $2 AND position > (SELECT "
        "MAX(position) FROM furrow_aliases WHERE name = $1 AND alias = $2 AND number = $3)",
        {move.name, move.alias, move.to}));
    return Record(transaction, "rollback", move);
  });
}

absl::Status AliasStore::Remove(const std::string& name, const std::string& alias,
                                const std::string& actor) {
  return database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(transaction.sql, name));
    const uint32_t from = TargetOf(aliases, alias);
    if (from == 0) return absl::NotFoundError(Format("model %s has no alias %s", name, alias));
    RETURN_IF_ERROR(transaction.sql.Run("DELETE FROM furrow_aliases WHERE name = $1 AND alias = $2",
                                        {name, alias}));
    return Record(transaction, "unalias", {name, alias, from, 0, actor});
  });
}

}  // namespace furrow
