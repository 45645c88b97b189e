#include "server/fleet/tables/fleets.h"

#include "server/fleet/tables/records.h"
#include "server/store/attempts.h"
#include "server/store/digest.h"
#include "server/store/erasures.h"

namespace furrow::tables {
namespace {

// A call that began before a deletion may still add samples for this long.
constexpr int64_t kLongestCallMs = 60'000;

std::string FleetColumns(const sql::Database& database) {
  return "id, name, owner, model, keep_days, machine_count, field_count, fields_version, "
         "byte_count, last_event, rated, close_ms, closed_ms, delete_ms, due_ms, lease, "
         "lease_end_ms, error, " +
         database.backend().dialect.now_ms;
}

Fleet ToFleet(const sql::Record& row) {
  return {row.Int(0),       row.Text(1), row.Text(2),  row.Text(3), row.Int(4),
          row.Int(5),       row.Int(6),  row.Int(7),   row.Int(8),  row.Int(9),
          row.Int(10) != 0, row.Int(11), row.Int(12),  row.Int(13), row.Int(14),
          row.Text(15),     row.Int(16), row.Text(17), row.Int(18)};
}

absl::Status NoSuchFleet(const std::string& name) {
  return absl::NotFoundError(Format("there is no fleet %s", name));
}

// Locks the fleet's row, runs `change`, and saves the row. Empty if the row has gone, or its owner
// is being erased.
absl::StatusOr<std::optional<Fleet>> ChangeRow(const sql::Database& database, sql::Session& sql,
                                               int64_t id, const FleetChange& change) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   sql.Query("UPDATE furrow_fleets SET due_ms = due_ms WHERE id = $1 RETURNING " +
                                 FleetColumns(database),
                             {id}));
  if (rows.empty()) return std::nullopt;
  FleetWrite write{sql, ToFleet(rows[0])};
  const Fleet& fleet = write.fleet;
  const absl::Status open = CheckNotErasedApart(database, sql, fleet.owner);
  if (absl::IsFailedPrecondition(open)) return std::nullopt;
  RETURN_IF_ERROR(open);
  const int64_t bytes_before = fleet.bytes;
  const std::string model_before = fleet.model;
  RETURN_IF_ERROR(change(write));
  if (fleet.model != model_before) {
    RETURN_IF_ERROR(CheckNotErasedApart(database, sql, OwnerOf(fleet.model)));
  }
  RETURN_IF_ERROR(sql.Run(
      "UPDATE furrow_fleets SET name = $2, model = $3, keep_days = $4, machine_count = $5, "
      "field_count = $6, fields_version = $7, byte_count = $8, last_event = $9, rated = $10, "
      "close_ms = $11, closed_ms = $12, delete_ms = $13, due_ms = $14, lease = $15, "
      "lease_end_ms = $16, error = $17 WHERE id = $1",
      {id, fleet.name, fleet.model, fleet.keep_days, fleet.machines, fleet.fields,
       fleet.fields_version, fleet.bytes, fleet.last_event, fleet.rated, fleet.close_ms,
       fleet.closed_ms, fleet.delete_ms, fleet.due_ms, fleet.lease, fleet.lease_end_ms,
       sql::Bytes{fleet.error}}));
  RETURN_IF_ERROR(AddFleetBytes(sql, fleet.owner, fleet.bytes - bytes_before + write.inbox_bytes));
  return fleet;
}

absl::Status MakeFleet(const sql::Database& database, sql::Session& sql, const std::string& name) {
  const std::string owner(OwnerOf(name));
  RETURN_IF_ERROR(CheckNotErasedApart(database, sql, owner));
  // Between these lie all the names that begin with the owner and a dot.
  ASSIGN_OR_RETURN(const sql::Rows count,
                   sql.Query("SELECT COUNT(*) FROM furrow_fleets WHERE name > $1 AND name < $2",
                             {owner + ".", owner + "/"}));
  if (count[0].Int(0) >= kMaxFleetsOfOwner) {
    return absl::FailedPreconditionError(
        Format("%s has %d fleets, the most that an owner may have", owner, kMaxFleetsOfOwner));
  }
  return sql.Run(
      "INSERT INTO furrow_fleets (id, name, owner, keep_days, due_ms) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT DO NOTHING",
      {RandomKey(), name, owner, kDefaultKeepDays, kNever});
}

}  // namespace

absl::StatusOr<Fleet> GetFleet(sql::Database& database, const std::string& name) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database.Query(Format("SELECT %s FROM furrow_fleets WHERE name = $1", FleetColumns(database)),
                     {name}));
  if (rows.empty()) return NoSuchFleet(name);
  return ToFleet(rows[0]);
}

absl::StatusOr<Fleet> GetOrMakeFleet(sql::Database& database, const std::string& name) {
  absl::StatusOr<Fleet> fleet = GetFleet(database, name);
  if (!absl::IsNotFound(fleet.status())) return fleet;
  RETURN_IF_ERROR(database.WriteApart(
      [&](sql::Transaction& transaction) { return MakeFleet(database, transaction.sql, name); }));
  return GetFleet(database, name);
}

absl::StatusOr<std::vector<Fleet>> ListFleets(sql::Database& database,
                                              const std::string& after_name, size_t count,
                                              std::string_view owner) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   database.Query(Format("SELECT %s FROM furrow_fleets WHERE name > $1 AND name "
                                         "LIKE $3 AND delete_ms = 0 ORDER BY name LIMIT $2",
                                         FleetColumns(database)),
                                  {after_name, count, NamesOf(owner)}));
  return sql::Convert(rows, ToFleet);
}

absl::StatusOr<Fleet> ChangeFleet(sql::Database& database, const Fleet& fleet,
                                  const Allowance& allowance, const FleetChange& change) {
  std::optional<Fleet> changed;
  bool grew = false;
  const auto if_there = [&](FleetWrite& write) {
    if (write.fleet.name != fleet.name) return NoSuchFleet(fleet.name);
    const int64_t bytes_before = write.fleet.bytes;
    RETURN_IF_ERROR(change(write));
    grew = write.fleet.bytes > bytes_before;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database.WriteApart([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(changed, ChangeRow(database, transaction.sql, fleet.id, if_there));
    return grew ? CheckAllowance(transaction.sql, allowance) : absl::OkStatus();
  }));
  if (!changed) return NoSuchFleet(fleet.name);
  return *std::move(changed);
}

absl::Status AddFleetBytes(sql::Session& session, const std::string& owner, int64_t bytes) {
  constexpr int64_t kStripes = 17;
  if (bytes == 0) return absl::OkStatus();
  return session.Run(
      "INSERT INTO furrow_fleet_bytes VALUES ($1, $2, $3) ON CONFLICT (owner, stripe) "
      "DO UPDATE SET stored_bytes = furrow_fleet_bytes.stored_bytes + $3",
      {owner, RandomKey() % kStripes, bytes});
}

absl::StatusOr<std::optional<FleetLease>> FleetLease::Claim(sql::Database& database,
                                                            std::chrono::milliseconds term,
                                                            bool spare) {
  // An idle worker only reads, so that it makes no store.
  ASSIGN_OR_RETURN(
      const sql::Rows found,
      database.Query(
          Format("SELECT id FROM furrow_fleets JOIN (SELECT owner, MAX(lease_end_ms) AS turn_ms, "
                 "MAX(CASE WHEN lease = '' THEN 0 ELSE lease_end_ms END) AS served_ms FROM "
                 "furrow_fleets GROUP BY owner) AS owners USING (owner), (SELECT %s AS now_ms) AS "
                 "clock WHERE lease_end_ms <= now_ms AND ($1 = 0 OR served_ms <= now_ms) AND "
                 "(due_ms <= now_ms OR EXISTS (SELECT 1 FROM furrow_fleet_inbox WHERE fleet_id = "
                 "furrow_fleets.id)) AND owner NOT IN (SELECT owner FROM furrow_erasures) "
                 "ORDER BY turn_ms, lease_end_ms LIMIT 1",
                 database.backend().dialect.now_ms),
          {spare}));
  if (found.empty()) return std::nullopt;
  std::optional<Fleet> fleet;
  const auto take = [&](FleetWrite& write) {
    if (write.fleet.lease_end_ms > write.fleet.read_ms) return LeaseLost();
    write.fleet.lease = RandomHex(32);
    write.fleet.lease_end_ms = write.fleet.read_ms + term.count();
    write.fleet.due_ms = 0;  // in case this worker dies
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database.WriteApart([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(fleet, ChangeRow(database, transaction.sql, found[0].Int(0), take));
    return absl::OkStatus();
  }));
  if (!fleet) return std::nullopt;
  return FleetLease(database, *std::move(fleet), term);
}

absl::Status FleetLease::Write(const FleetChange& change) {
  return database_->WriteApart(
      [&](sql::Transaction& transaction) { return WriteIn(transaction, change); });
}

absl::Status FleetLease::WriteIn(sql::Transaction& transaction, const FleetChange& change) {
  const auto if_held = [&](FleetWrite& write) {
    if (write.fleet.lease != fleet_.lease) return LeaseLost();
    write.fleet.lease_end_ms = write.fleet.read_ms + term_.count();
    return change(write);
  };
  ASSIGN_OR_RETURN(std::optional<Fleet> changed,
                   ChangeRow(*database_, transaction.sql, fleet_.id, if_held));
  if (!changed) return LeaseLost();
  changed->lease = fleet_.lease;  // also after a release, so that no later write passes
  fleet_ = *std::move(changed);
  renewed_ = sql::Clock::now();
  return absl::OkStatus();
}

absl::StatusOr<Fleet> MarkDeleted(sql::Database& database, const Fleet& fleet) {
  return ChangeFleet(database, fleet, {}, [](FleetWrite& write) {
    write.fleet.Interrupt();
    // The space keeps it apart from every name.
    write.fleet.name = Format("deleted %d", write.fleet.id);
    write.fleet.delete_ms = write.fleet.read_ms + kLongestCallMs;
    write.fleet.bytes = 0;
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> PurgeSome(FleetWrite& write) {
  // The inbox first, as it still counts toward the owner's allowance.
  ASSIGN_OR_RETURN(
      const sql::Rows parcels,
      write.sql.Query("DELETE FROM furrow_fleet_inbox WHERE (fleet_id, arrival_ms, id) "
                      "IN (SELECT fleet_id, arrival_ms, id FROM furrow_fleet_inbox "
                      "WHERE fleet_id = $1 LIMIT 100) RETURNING LENGTH(parcel)",
                      {write.fleet.id}));
  for (const sql::Record& parcel : parcels) write.inbox_bytes -= kRecordBytes + parcel.Int(0);
  if (!parcels.empty()) return true;
  for (const auto& [table, key] : {std::pair("blocks", "machine_key, start_ms"),
                                   {"jobs", "id"},
                                   {"events", "fleet_id, number"},
                                   {"fields", "fleet_id, field_id"},
                                   {"machines", "fleet_id, machine_id"}}) {
    ASSIGN_OR_RETURN(const sql::Rows gone,
                     write.sql.Query(Format("DELETE FROM furrow_fleet_%1$s WHERE (%2$s) IN (SELECT "
                                            "%2$s FROM furrow_fleet_%1$s WHERE fleet_id = $1 LIMIT "
                                            "1000) RETURNING 1",
                                            table, key),
                                     {write.fleet.id}));
    if (!gone.empty()) return true;
  }
  return false;
}

absl::Status DropFleet(FleetWrite& write) {
  return write.sql.Run("DELETE FROM furrow_fleets WHERE id = $1", {write.fleet.id});
}

}  // namespace furrow::tables
