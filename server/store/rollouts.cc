#include "server/store/rollouts.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/aliases.h"

namespace furrow {
namespace {

constexpr std::string_view kRolloutColumns =
    "name, alias, serving_number, candidate_number, share_ppm, sticky_by, id, state, create_ms, "
    "end_ms";

RolloutRecord ToRollout(const sql::Record& row) {
  return {row.Text(0),
          row.Text(1),
          static_cast<uint32_t>(row.Int(2)),
          static_cast<uint32_t>(row.Int(3)),
          row.Int(4),
          row.Text(5),
          row.Int(6),
          row.Text(7),
          row.Int(8),
          row.Int(9)};
}

absl::Status RecordRollout(sql::Transaction& transaction, const RolloutRecord& rollout,
                           const char* action, const std::string& actor, const std::string& note) {
  return RecordChange(transaction, {rollout.name, action, rollout.alias, rollout.candidate,
                                    rollout.serving, actor, note});
}

absl::Status RecordStart(sql::Transaction& transaction, const RolloutRecord& rollout,
                         const std::string& actor) {
  if (!rollout.is_canary()) return RecordRollout(transaction, rollout, "shadow", actor, "");
  return RecordRollout(transaction, rollout, "canary", actor,
                       Format("%g%% of calls, by %s", 100.0 * rollout.share_ppm / kWholeSharePpm,
                              rollout.sticky_by));
}

absl::Status Alter(sql::Transaction& transaction, const RolloutRecord& running,
                   const RolloutRecord& asked, const std::string& actor) {
  if (running.alias != asked.alias || running.candidate != asked.candidate) {
    return absl::FailedPreconditionError(
        Format("%s@%d is on trial beside %s@%s already; stop that rollout first", running.name,
               running.candidate, running.name, running.alias));
  }
  if (running.share_ppm == asked.share_ppm && running.sticky_by == asked.sticky_by) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(transaction.sql.Run(
      "UPDATE furrow_rollouts SET share_ppm = $2, sticky_by = $3 WHERE name = $1",
      {asked.name, asked.share_ppm, asked.sticky_by}));
  return RecordStart(transaction, asked, actor);
}

}  // namespace

absl::StatusOr<std::optional<RolloutRecord>> FindRollout(sql::Session& session,
                                                         const std::string& name) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format("SELECT %s, tally FROM furrow_rollouts WHERE name = $1",
                                        kRolloutColumns),
                                 {name}));
  if (rows.empty()) return std::nullopt;
  RolloutRecord rollout = ToRollout(rows[0]);
  rollout.tally = rows[0].cells.back().text;
  return rollout;
}

absl::StatusOr<std::vector<RolloutRecord>> RunningRollouts(sql::Session& session) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(Format("SELECT %s FROM furrow_rollouts WHERE state = $1", kRolloutColumns),
                    {rollout_state::kRunning}));
  return sql::Convert(rows, ToRollout);
}

absl::Status StartRolloutIn(sql::Transaction& transaction, const RolloutRecord& asked,
                            const std::string& actor) {
  sql::Session& sql = transaction.sql;
  ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(sql, asked.name));
  if (TargetOf(aliases, asked.alias) != asked.serving) {
    return absl::AbortedError(
        Format("%s@%s was moved by another call meanwhile; look again", asked.name, asked.alias));
  }
  ASSIGN_OR_RETURN(const std::optional<RolloutRecord> last, FindRollout(sql, asked.name));
  if (last && last->running()) return Alter(transaction, *last, asked, actor);
  RETURN_IF_ERROR(RecordStart(transaction, asked, actor));
  RETURN_IF_ERROR(sql.Run("DELETE FROM furrow_rollouts WHERE name = $1", {asked.name}));
  ASSIGN_OR_RETURN(
      const sql::Rows added,
      sql.Query(
          "INSERT INTO furrow_rollouts SELECT name, (SELECT MAX(id) FROM furrow_changes), $2, "
          "$3, number, $5, $6, $7, $8, $9, 0 FROM furrow_versions "
          "WHERE name = $1 AND number = $4 RETURNING id",
          {asked.name, asked.alias, asked.serving, asked.candidate, asked.share_ppm,
           asked.sticky_by, rollout_state::kRunning, sql::Bytes{""}, transaction.now_ms}));
  if (!added.empty()) return absl::OkStatus();
  return absl::NotFoundError(Format("model %s has no version %d", asked.name, asked.candidate));
}

absl::Status EndRolloutIn(sql::Transaction& transaction, const RolloutRecord& rollout,
                          std::string_view state, const std::string& actor,
                          const std::string& note) {
  ASSIGN_OR_RETURN(const sql::Rows ended,
                   transaction.sql.Query("UPDATE furrow_rollouts SET state = $4, end_ms = $5 "
                                         "WHERE name = $1 AND id = $2 AND state = $3 RETURNING id",
                                         {rollout.name, rollout.id, rollout_state::kRunning, state,
                                          transaction.now_ms}));
  if (ended.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(ForgetTruths(transaction.sql, rollout.name));
  return RecordRollout(transaction, rollout,
                       state == rollout_state::kWithdrawn ? "withdraw" : "stop", actor, note);
}

absl::Status EndRolloutOfAliasIn(sql::Transaction& transaction, const std::string& name,
                                 const std::string& alias, uint32_t number) {
  ASSIGN_OR_RETURN(
      const sql::Rows ended,
      transaction.sql.Query(
          "UPDATE furrow_rollouts SET state = CASE candidate_number WHEN $4 THEN $5 ELSE $6 END, "
          "end_ms = $7 WHERE name = $1 AND alias = $2 AND state = $3 RETURNING id",
          {name, alias, rollout_state::kRunning, number, rollout_state::kPromoted,
           rollout_state::kSuperseded, transaction.now_ms}));
  return ended.empty() ? absl::OkStatus() : ForgetTruths(transaction.sql, name);
}

absl::StatusOr<std::optional<std::string>> LockTally(sql::Session& session,
                                                     const RolloutRecord& rollout) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query("UPDATE furrow_rollouts SET id = id "
                                 "WHERE name = $1 AND id = $2 AND state = $3 RETURNING tally",
                                 {rollout.name, rollout.id, rollout_state::kRunning}));
  if (rows.empty()) return std::nullopt;
  return rows[0].Text(0);
}

absl::StatusOr<bool> NoteTruth(sql::Session& session, const std::string& name, int64_t truth) {
  ASSIGN_OR_RETURN(const sql::Rows added,
                   session.Query("INSERT INTO furrow_rollout_truths VALUES ($1, $2) "
                                 "ON CONFLICT DO NOTHING RETURNING truth",
                                 {name, truth}));
  return !added.empty();
}

absl::Status SaveTally(sql::Session& session, const std::string& name, std::string_view tally) {
  return session.Run("UPDATE furrow_rollouts SET tally = $2 WHERE name = $1",
                     {name, sql::Bytes{tally}});
}

absl::Status ForgetTruths(sql::Session& session, const std::string& name) {
  return session.Run("DELETE FROM furrow_rollout_truths WHERE name = $1", {name});
}

}  // namespace furrow
