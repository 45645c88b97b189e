#include "server/upkeep/owned_rows.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// Either takes some tens of milliseconds to delete.
constexpr size_t kRowsPerStep = 500;
constexpr int64_t kBytesPerStep = int64_t{1} << 20;

// Between these lie all the names that begin with the owner and a dot, and no others.
constexpr char kNamed[] = "name > $1 || '.' AND name < $1 || '/'";
constexpr char kOwned[] = "owner = $1";

OwnedRows OfDatasets(const char* table, const char* key, const char* large_column = nullptr,
                     std::vector<const char*> blobs = {}) {
  return {.table = table,
          .key = key,
          .condition = Format("dataset_id IN (SELECT id FROM furrow_datasets WHERE %s)", kNamed),
          .large_column = large_column,
          .blobs = std::move(blobs)};
}

// A write may have added to a dataset since its rows were deleted. The next pass then takes both.
std::string EmptiedDatasets() {
  std::string condition = kNamed;
  for (const char* table :
       {"furrow_segments", "furrow_uploads", "furrow_removals", "furrow_jobs"}) {
    condition +=
        Format(" AND NOT EXISTS (SELECT 1 FROM %s WHERE dataset_id = furrow_datasets.id)", table);
  }
  return condition;
}

// By the column `owner`, since a deleted fleet has lost its name but may still have rows.
OwnedRows OfFleets(const char* table, const char* key, const char* large_column,
                   const char* count = nullptr, const char* amount = "1") {
  return {.table = table,
          .key = key,
          .condition = "fleet_id IN (SELECT id FROM furrow_fleets WHERE owner = $1)",
          .count = count,
          .amount = amount,
          .large_column = large_column,
          .apart = true};
}

// The sizes of the next rows. Neither database reads a value to tell its length.
absl::StatusOr<sql::Rows> NextSizes(const ErasureRecord& erasure, const OwnedRows& rows,
                                    size_t most) {
  const std::string size = rows.large_column ? Format("LENGTH(%s)", rows.large_column) : "0";
  return erasure.database().Query(
      Format("SELECT %s FROM %s WHERE %s LIMIT $2", size, rows.table, rows.condition),
      {erasure.owner(), most});
}

void AddToCount(const char* count, int64_t amount, v1::EraseOwnerResponse& removed) {
  const auto* field = v1::EraseOwnerResponse::descriptor()->FindFieldByName(count);
  const auto* fields = v1::EraseOwnerResponse::GetReflection();
  fields->SetUInt64(&removed, field, fields->GetUInt64(removed, field) + amount);
}

absl::Status DeleteRowsIn(sql::Session& session, const std::string& owner, const OwnedRows& rows,
                          size_t most, v1::EraseOwnerResponse& removed) {
  std::string returned = rows.amount;
  for (const char* blob : rows.blobs) returned += Format(", %s", blob);
  ASSIGN_OR_RETURN(const sql::Rows gone,
                   session.Query(Format("DELETE FROM %1$s WHERE (%2$s) IN (SELECT %2$s FROM %1$s "
                                        "WHERE %3$s LIMIT $2) RETURNING %4$s",
                                        rows.table, rows.key, rows.condition, returned),
                                 {owner, most}));
  int64_t amount = 0;
  for (const sql::Record& row : gone) {
    amount += row.Int(0);
    for (size_t column = 1; column < row.cells.size(); ++column) {
      if (row.Text(column).empty()) continue;
      RETURN_IF_ERROR(
          session.Run("INSERT INTO furrow_loose_blobs VALUES ($1, 0) ON CONFLICT DO NOTHING",
                      {row.Text(column)}));
    }
  }
  if (rows.count == nullptr) return absl::OkStatus();
  AddToCount(rows.count, amount, removed);
  // A dataset counts twice: for its rows, and for itself.
  if (rows.count == std::string_view("dataset_rows"))
    AddToCount("datasets", std::ssize(gone), removed);
  return absl::OkStatus();
}

}  // namespace

std::span<const OwnedRows> RowsOfModels() {
  static const std::vector<OwnedRows> kRows = {
      // With others' models that follow its datasets.
      {"furrow_retraining", "name", "owner = $1 OR dataset > $1 || '.' AND dataset < $1 || '/'"},
      {"furrow_rollouts", "name", kNamed},
      {"furrow_aliases", "name, alias, position", kNamed},
      {.table = "furrow_versions",
       .key = "name, number",
       .condition = kNamed,
       .count = "versions",
       .blobs = {"file_blob", "held_out_blob", "report_blob"}},
      {"furrow_models", "name", kNamed, "models"},
  };
  return kRows;
}

std::span<const OwnedRows> OtherOwnedRows() {
  static const std::vector<OwnedRows> kRows = {
      {"furrow_changes", "id", kNamed, "changes"},
      {"furrow_rollout_truths", "name, truth", kNamed},
      OfDatasets("furrow_segments", "dataset_id, first_row", "row_keys", {"table_blob"}),
      OfDatasets("furrow_uploads", "dataset_id, request_id"),
      OfDatasets("furrow_removals", "dataset_id, first_row, removal"),
      {"furrow_datasets", "name", EmptiedDatasets(), "dataset_rows", "row_count - removed_rows",
       "sample"},
      OfFleets("furrow_fleet_inbox", "fleet_id, arrival_ms, id", "parcel", "samples", "samples"),
      OfFleets("furrow_fleet_blocks", "machine_key, start_ms", "block", "samples", "samples"),
      OfFleets("furrow_fleet_jobs", "id", "record", "field_jobs", "1 - superseded"),
      OfFleets("furrow_fleet_events", "fleet_id, number", "record"),
      OfFleets("furrow_fleet_fields", "fleet_id, field_id", "parts"),
      OfFleets("furrow_fleet_machines", "fleet_id, machine_id", "record"),
      {.table = "furrow_fleets",
       .key = "id",
       .condition = kOwned,
       .count = "fleets",
       .amount = "CASE WHEN delete_ms = 0 THEN 1 ELSE 0 END",
       .apart = true},
      {"furrow_fleet_bytes", "owner, stripe", kOwned},
      {"furrow_owners", "owner", kOwned},
  };
  return kRows;
}

absl::StatusOr<bool> HasRows(const ErasureRecord& erasure, const OwnedRows& rows) {
  ASSIGN_OR_RETURN(const sql::Rows first, NextSizes(erasure, rows, 1));
  return !first.empty();
}

absl::StatusOr<bool> DeleteSomeRows(const ErasureRecord& erasure, const OwnedRows& rows) {
  // Each blob takes a statement of its own.
  ASSIGN_OR_RETURN(const sql::Rows sizes,
                   NextSizes(erasure, rows, kRowsPerStep / (1 + 2 * rows.blobs.size())));
  if (sizes.empty()) return false;
  size_t most = 0;
  for (int64_t bytes = 0; most < sizes.size() && bytes < kBytesPerStep; ++most) {
    bytes += sizes[most].Int(0);
  }
  return erasure.Write(
      [&](sql::Transaction& transaction, ErasureProgress& progress) {
        return DeleteRowsIn(transaction.sql, erasure.owner(), rows, most, progress.removed);
      },
      rows.apart);
}

}  // namespace furrow
