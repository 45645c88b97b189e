#include "server/store/datasets.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/erasures.h"
#include "server/store/followers.h"

namespace furrow {
namespace {

constexpr char kSelectDatasets[] =
    "SELECT name, id, task, sample, row_count, byte_count, create_ms, update_ms, "
    "sample_checksum, (SELECT first_row + row_count FROM furrow_segments WHERE dataset_id = id "
    "ORDER BY first_row DESC LIMIT 1), removals, removed_rows, upload_count "
    "FROM furrow_datasets %s";

// With the bound on rows, a page holds a few MiB of keys at most.
constexpr size_t kSegmentsPerPage = 2000;
constexpr size_t kRowsPerPage = 100000;

// Whether the sample has its checksum, and the last segment ends where the dataset does.
bool IsIntact(const sql::Record& row) {
  return Checksum(row.Text(3)) == row.Text(8) && row.Int(4) == row.Int(9);
}

DatasetRecord ToDatasetRecord(const sql::Record& row) {
  return {row.Text(0),
          row.Text(1),
          row.Text(2),
          IsIntact(row) ? row.Text(3) : "",
          static_cast<size_t>(row.Int(4)),
          static_cast<size_t>(row.Int(5)),
          row.Int(6),
          row.Int(7),
          row.Int(10),
          static_cast<size_t>(row.Int(11)),
          row.Int(12)};
}

absl::Status CheckUnchanged(sql::Session& session, const DatasetRecord& seen) {
  absl::StatusOr<DatasetRecord> now = GetDatasetIn(session, seen.name);
  if (absl::IsNotFound(now.status())) now = DatasetRecord();
  RETURN_IF_ERROR(now.status());
  if (now->id == seen.id && now->uploads == seen.uploads && now->removals == seen.removals) {
    return absl::OkStatus();
  }
  return absl::AbortedError(Format("dataset %s was changed by another call meanwhile", seen.name));
}

absl::Status AddRemoval(sql::Session& session, const Removal& removal, DatasetRecord& dataset) {
  dataset.removed_rows += removal.rows.size();
  return InsertRemoval(session, dataset.id, ++dataset.removals, removal);
}

absl::Status AddSegment(sql::Transaction& transaction, const StagedSegment& segment,
                        DatasetRecord& dataset) {
  RETURN_IF_ERROR(segment.table->Commit(transaction));
  dataset.bytes += segment.table->size();
  const size_t first_row = std::exchange(dataset.rows, dataset.rows + segment.rows);
  return transaction.sql.Run(
      "INSERT INTO furrow_segments VALUES ($1, $2, $3, $4, $5, $6)",
      {dataset.id, first_row, segment.rows, segment.table->id(), sql::Bytes{segment.row_keys},
       sql::Bytes{Checksum(segment.row_keys)}});
}

// Ends every write. Among `changed_rows`, one that took another's place counts once.
absl::Status SaveDataset(sql::Transaction& transaction, size_t changed_rows,
                         DatasetRecord& dataset) {
  RETURN_IF_ERROR(CheckNotErased(transaction.sql, OwnerOf(dataset.name)));
  dataset.update_ms = transaction.now_ms;
  RETURN_IF_ERROR(transaction.sql.Run(
      "INSERT INTO furrow_datasets VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) "
      "ON CONFLICT (name) DO UPDATE SET sample = $4, row_count = $5, byte_count = $6, "
      "update_ms = $8, upload_count = $9, sample_checksum = $10, removals = $11, "
      "removed_rows = $12",
      {dataset.name, dataset.id, dataset.task, sql::Bytes{dataset.sample}, dataset.rows,
       dataset.bytes, dataset.create_ms, dataset.update_ms, dataset.uploads,
       sql::Bytes{Checksum(dataset.sample)}, dataset.removals, dataset.removed_rows}));
  if (changed_rows == 0) return absl::OkStatus();
  return NoteChangedRows(transaction, dataset.id, changed_rows);
}

// Why a part of `dataset` could not be read, where NOT_FOUND is for a part that is not there.
absl::Status Unreadable(sql::Session& session, const DatasetRecord& dataset,
                        const absl::Status& cause) {
  if (absl::IsDataLoss(cause)) return DatasetDamaged(dataset, std::string(cause.message()));
  if (!absl::IsNotFound(cause)) return cause;
  ASSIGN_OR_RETURN(const sql::Rows still,
                   session.Query("SELECT name FROM furrow_datasets WHERE id = $1", {dataset.id}));
  if (still.empty()) return absl::NotFoundError(Format("dataset %s was deleted", dataset.name));
  return DatasetDamaged(dataset, "some of its rows are missing");
}

// Takes a dataset, and the jobs that were made from it, off their owners' counts.
absl::Status Uncount(sql::Session& session, const std::string& name, const std::string& id) {
  ASSIGN_OR_RETURN(
      const sql::Rows shares,
      session.Query(
          "SELECT $1, byte_count + $3 * upload_count FROM furrow_datasets WHERE id = $2 "
          "UNION ALL SELECT owner, CAST(SUM($3 + LENGTH(spec)) AS BIGINT) FROM furrow_jobs "
          "WHERE dataset_id = $2 GROUP BY owner",
          {OwnerOf(name), id, kRecordBytes}));
  for (const sql::Record& share : shares) {
    RETURN_IF_ERROR(AddStoredBytes(session, share.Text(0), -share.Int(1)));
  }
  return absl::OkStatus();
}

absl::StatusOr<sql::Record> FindDataset(sql::Session& session, const std::string& name) {
  ASSIGN_OR_RETURN(sql::Rows rows,
                   session.Query(Format(kSelectDatasets, "WHERE name = $1"), {name}));
  if (rows.empty()) return absl::NotFoundError(Format("there is no dataset %s", name));
  return std::move(rows[0]);
}

}  // namespace

absl::Status DatasetDamaged(const DatasetRecord& dataset, std::string_view cause) {
  return absl::DataLossError(
      Format("dataset %s is damaged: %s; restore the store from a backup, or delete the dataset "
             "and upload it again",
             dataset.name, cause));
}

absl::StatusOr<DatasetRecord> GetDatasetIn(sql::Session& session, const std::string& name) {
  ASSIGN_OR_RETURN(const sql::Record row, FindDataset(session, name));
  if (!IsIntact(row)) return DatasetDamaged({name}, "its record fails its check");
  return ToDatasetRecord(row);
}

absl::StatusOr<DatasetRecord> DatasetStore::Get(const std::string& name) {
  return GetDatasetIn(database_, name);
}

absl::StatusOr<std::vector<DatasetRecord>> DatasetStore::List(const std::string& after_name,
                                                              size_t count,
                                                              std::string_view owner) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(
          Format(kSelectDatasets, "WHERE name > $1 AND name LIKE $3 ORDER BY name LIMIT $2"),
          {after_name, count, NamesOf(owner)}));
  return sql::Convert(rows, ToDatasetRecord);
}

absl::StatusOr<std::vector<Segment>> DatasetStore::Segments(const DatasetRecord& dataset,
                                                            size_t first_row) {
  const absl::StatusOr<sql::Rows> rows = database_.Query(
      "SELECT first_row, row_count, table_blob, row_keys, keys_checksum FROM furrow_segments "
      "WHERE dataset_id = $1 AND first_row >= $2 AND first_row < $3 "
      "ORDER BY first_row LIMIT $4",
      {dataset.id, first_row, std::min(dataset.rows, first_row + kRowsPerPage), kSegmentsPerPage});
  if (!rows.ok()) return Unreadable(database_, dataset, rows.status());
  if (rows->empty()) return Unreadable(database_, dataset, absl::NotFoundError(""));
  for (const sql::Record& row : *rows) {
    if (Checksum(row.Text(3)) == row.Text(4)) continue;
    return DatasetDamaged(dataset, "the keys of its rows fail their checksum");
  }
  return sql::Convert(*rows, [](const sql::Record& row) {
    return Segment{static_cast<size_t>(row.Int(0)), static_cast<size_t>(row.Int(1)), row.Text(2),
                   row.Text(3)};
  });
}

absl::StatusOr<std::string> DatasetStore::ReadTable(const DatasetRecord& dataset,
                                                    const Segment& segment) {
  absl::StatusOr<std::string> table = ReadBlob(database_, segment.table_blob);
  if (table.ok()) return table;
  return Unreadable(database_, dataset, table.status());
}

absl::StatusOr<Segment> DatasetStore::SegmentOf(const DatasetRecord& dataset, size_t row) {
  ASSIGN_OR_RETURN(const sql::Rows found,
                   database_.Query("SELECT first_row, row_count, table_blob FROM furrow_segments "
                                   "WHERE dataset_id = $1 AND first_row <= $2 "
                                   "ORDER BY first_row DESC LIMIT 1",
                                   {dataset.id, row}));
  if (found.empty() || std::cmp_less_equal(found[0].Int(0) + found[0].Int(1), row)) {
    return Unreadable(database_, dataset, absl::NotFoundError(""));
  }
  return Segment{static_cast<size_t>(found[0].Int(0)), static_cast<size_t>(found[0].Int(1)),
                 found[0].Text(2)};
}

absl::StatusOr<std::vector<RowState>> DatasetStore::RowStates(const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(std::vector<RowState> states, RowStates(dataset, {0, dataset.rows}));
  if (std::cmp_equal(std::ranges::count(states, RowState::kLive), dataset.LiveRows()))
    return states;
  return Unreadable(database_, dataset, absl::NotFoundError(""));
}

absl::StatusOr<std::vector<RowState>> DatasetStore::RowStates(const DatasetRecord& dataset,
                                                              RowRange range) {
  return RowStatesIn(database_, dataset.id, dataset.removals, range);
}

absl::StatusOr<bool> RetireRows(sql::Transaction& transaction, const std::string& dataset_id,
                                RowRange range, size_t successors) {
  sql::Session& sql = transaction.sql;
  ASSIGN_OR_RETURN(const sql::Rows found,
                   sql.Query(Format(kSelectDatasets, "WHERE id = $1"), {dataset_id}));
  if (found.empty()) return false;
  DatasetRecord dataset = ToDatasetRecord(found[0]);
  if (!IsIntact(found[0])) return DatasetDamaged(dataset, "its record fails its check");
  ASSIGN_OR_RETURN(const std::vector<RowState> states,
                   RowStatesIn(sql, dataset_id, dataset.removals, range));
  Removal removal{.cause = RowState::kRevised};
  for (size_t i = 0; i < range.rows; ++i) {
    if (states[i] == RowState::kLive) removal.rows.push_back(range.first_row + i);
  }
  if (const size_t rows = removal.rows.size(); rows > 0) {
    RETURN_IF_ERROR(AddRemoval(sql, removal, dataset));
    RETURN_IF_ERROR(SaveDataset(transaction, rows - std::min(rows, successors), dataset));
  }
  return std::ranges::any_of(states, IsCorrected);
}

absl::StatusOr<StagedSegment> DatasetStore::Stage(size_t rows, std::string row_keys,
                                                  std::string_view table, std::string_view owner) {
  StagedSegment staged{rows, std::move(row_keys)};
  ASSIGN_OR_RETURN(staged.table, StagedBlob::Write(database_, table, owner));
  return staged;
}

absl::StatusOr<DatasetRecord> DatasetStore::Append(DatasetRecord dataset, UploadRecord upload,
                                                   const std::vector<StagedSegment>& segments,
                                                   const Allowance& allowance,
                                                   const AlongsideAppend& alongside,
                                                   const std::vector<size_t>& replaced) {
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    sql::Session& sql = transaction.sql;
    RETURN_IF_ERROR(CheckUnchanged(sql, dataset));
    if (dataset.id.empty()) {
      dataset.id = RandomHex(32);
      dataset.create_ms = transaction.now_ms;
    }
    const size_t rows_before = dataset.rows;
    const size_t bytes_before = dataset.bytes;
    for (const StagedSegment& segment : segments) {
      RETURN_IF_ERROR(AddSegment(transaction, segment, dataset));
    }
    const size_t added = dataset.rows - rows_before;
    upload.number = ++dataset.uploads;
    upload.added = RowRange{rows_before, added};
    upload.replaced_rows = replaced.size();
    upload.create_ms = transaction.now_ms;
    RETURN_IF_ERROR(InsertUpload(sql, dataset.id, upload));
    if (!replaced.empty()) {
      RETURN_IF_ERROR(AddRemoval(sql, {RowState::kReplaced, replaced, upload.number}, dataset));
    }
    RETURN_IF_ERROR(
        AddStoredBytes(sql, OwnerOf(dataset.name),
                       kRecordBytes + static_cast<int64_t>(dataset.bytes - bytes_before)));
    RETURN_IF_ERROR(SaveDataset(transaction, std::max(added, replaced.size()), dataset));
    if (alongside) RETURN_IF_ERROR(alongside(transaction, dataset));
    return segments.empty() ? absl::OkStatus() : CheckAllowance(sql, allowance);
  }));
  return dataset;
}

absl::StatusOr<DatasetRecord> DatasetStore::Remove(DatasetRecord dataset, const Removal& removal) {
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(CheckUnchanged(transaction.sql, dataset));
    RETURN_IF_ERROR(AddRemoval(transaction.sql, removal, dataset));
    return SaveDataset(transaction, removal.rows.size(), dataset);
  }));
  return dataset;
}

absl::StatusOr<DatasetRecord> DatasetStore::Undo(DatasetRecord dataset, const UploadRecord& upload,
                                                 const Removal& removal) {
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    sql::Session& sql = transaction.sql;
    RETURN_IF_ERROR(CheckUnchanged(sql, dataset));
    RETURN_IF_ERROR(AddRemoval(sql, removal, dataset));
    RETURN_IF_ERROR(RestoreReplaced(sql, dataset.id, dataset.removals, upload.number));
    dataset.removed_rows -= upload.replaced_rows;
    RETURN_IF_ERROR(MarkUndone(sql, dataset.id, upload.number));
    return SaveDataset(transaction, std::max(removal.rows.size(), upload.replaced_rows), dataset);
  }));
  return dataset;
}

absl::Status DatasetStore::Delete(const std::string& name) {
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    sql::Session& sql = transaction.sql;
    ASSIGN_OR_RETURN(const sql::Record row, FindDataset(sql, name));
    const DatasetRecord dataset = ToDatasetRecord(row);
    ASSIGN_OR_RETURN(const sql::Rows jobs,
                     sql.Query("SELECT id FROM furrow_jobs WHERE state IN ('queued', 'running') "
                               "AND dataset_id = $1 LIMIT 1",
                               {dataset.id}));
    if (!jobs.empty()) {
      return absl::FailedPreconditionError(
          Format("%s still needs dataset %s; wait for it, or cancel it", jobs[0].Text(0), name));
    }
    RETURN_IF_ERROR(Uncount(sql, name, dataset.id));
    RETURN_IF_ERROR(ReleaseBlobs(
        transaction, "SELECT table_blob FROM furrow_segments WHERE dataset_id = $1", {dataset.id}));
    RETURN_IF_ERROR(sql.Run("DELETE FROM furrow_segments WHERE dataset_id = $1", {dataset.id}));
    RETURN_IF_ERROR(sql.Run("DELETE FROM furrow_uploads WHERE dataset_id = $1", {dataset.id}));
    RETURN_IF_ERROR(sql.Run("DELETE FROM furrow_removals WHERE dataset_id = $1", {dataset.id}));
    return sql.Run("DELETE FROM furrow_datasets WHERE id = $1", {dataset.id});
  }));
  SweepBlobs(database_).IgnoreError();  // a later sweep finishes the work
  return absl::OkStatus();
}

}  // namespace furrow
