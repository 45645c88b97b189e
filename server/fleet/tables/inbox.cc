#include "server/fleet/tables/inbox.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/fleet/tables/records.h"
#include "server/store/attempts.h"
#include "server/store/erasures.h"

namespace furrow::tables {
namespace {

// A batch that arrived among these may have been committed after they were listed, so each is
// named. The ids are our own numbers, and safe in a statement.
absl::StatusOr<sql::Rows> QueryEntries(sql::Session& session, const Fleet& fleet,
                                       std::span<const InboxEntry> entries, const char* before,
                                       const char* after) {
  const auto id_of = [](std::string* text, const InboxEntry& entry) {
    absl::StrAppend(text, entry.id);
  };
  return session.Query(Format("%s FROM furrow_fleet_inbox WHERE fleet_id = $1 AND arrival_ms "
                              "BETWEEN $2 AND $3 AND id IN (%s) %s",
                              before, absl::StrJoin(entries, ",", id_of), after),
                       {fleet.id, entries.front().arrival_ms, entries.back().arrival_ms});
}

absl::StatusOr<Backlog> BacklogWhere(sql::Database& database, const char* condition,
                                     sql::Parameters parameters) {
  ASSIGN_OR_RETURN(
      const sql::Rows sums,
      database.Query(Format("SELECT CAST(SUM(samples) AS BIGINT), SUM(%d + LENGTH(parcel)), "
                            "%s - MIN(arrival_ms) FROM furrow_fleet_inbox %s",
                            kRecordBytes, database.backend().dialect.now_ms, condition),
                     parameters));
  return sums.empty() ? Backlog() : Backlog{sums[0].Int(0), sums[0].Int(1), sums[0].Int(2)};
}

}  // namespace

absl::Status AddToInbox(sql::Database& database, const Fleet& fleet,
                        std::span<const NewParcel> parcels, const Allowance& allowance) {
  int64_t bytes = 0;
  for (const NewParcel& parcel : parcels) bytes += kRecordBytes + std::ssize(parcel.bytes);
  RETURN_IF_ERROR(database.CheckRoom(bytes));
  return database.WriteApart([&](sql::Transaction& transaction) {
    RETURN_IF_ERROR(CheckNotErasedApart(database, transaction.sql, fleet.owner));
    for (const NewParcel& parcel : parcels) {
      RETURN_IF_ERROR(transaction.sql.Run(
          "INSERT INTO furrow_fleet_inbox VALUES ($1, $2, $3, $4, $5)",
          {fleet.id, transaction.now_ms, RandomKey(), parcel.samples, sql::Bytes{parcel.bytes}}));
    }
    RETURN_IF_ERROR(AddFleetBytes(transaction.sql, fleet.owner, bytes));
    return CheckAllowance(transaction.sql, allowance);
  });
}

absl::StatusOr<std::vector<InboxEntry>> ListInbox(sql::Session& session, const Fleet& fleet,
                                                  size_t count) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query("SELECT arrival_ms, id, samples FROM furrow_fleet_inbox WHERE "
                                 "fleet_id = $1 ORDER BY arrival_ms, id LIMIT $2",
                                 {fleet.id, count}));
  return sql::Convert(rows, [](const sql::Record& row) {
    return InboxEntry{row.Int(0), row.Int(1), static_cast<size_t>(row.Int(2))};
  });
}

absl::StatusOr<std::vector<std::string>> ReadParcels(sql::Session& session, const Fleet& fleet,
                                                     std::span<const InboxEntry> entries) {
  ASSIGN_OR_RETURN(const sql::Rows rows, QueryEntries(session, fleet, entries, "SELECT parcel",
                                                      "ORDER BY arrival_ms, id"));
  if (rows.size() != entries.size()) return LeaseLost();
  return sql::Convert(rows, [](const sql::Record& row) { return row.Text(0); });
}

absl::Status DeleteParcels(FleetWrite& write, std::span<const InboxEntry> entries) {
  ASSIGN_OR_RETURN(const sql::Rows sizes, QueryEntries(write.sql, write.fleet, entries, "DELETE",
                                                       "RETURNING LENGTH(parcel)"));
  for (const sql::Record& size : sizes) write.inbox_bytes -= kRecordBytes + size.Int(0);
  return absl::OkStatus();
}

absl::StatusOr<Backlog> BacklogOf(sql::Database& database, const Fleet& fleet) {
  return BacklogWhere(database, "WHERE fleet_id = $1", {fleet.id});
}

absl::StatusOr<Backlog> BacklogOfAll(sql::Database& database) {
  return BacklogWhere(database, "", {});
}

}  // namespace furrow::tables
