#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/store/blobs.h"
#include "server/store/owners.h"
#include "server/store/uploads.h"

namespace furrow {

// A dataset's rows and its removals of them are only ever added to, so its id and two counts name
// an exact set of rows.
struct DatasetRecord {
  size_t LiveRows() const { return rows - removed_rows; }

  std::string name;
  std::string id;  // tells it from an earlier dataset of the same name; empty until it is stored
  std::string task;
  std::string sample;  // a store.Table of one row, with a value of each column that has any
  size_t rows = 0;     // with those that were removed
  size_t bytes = 0;
  int64_t create_ms = 0;
  int64_t update_ms = 0;
  int64_t removals = 0;
  size_t removed_rows = 0;
  int64_t uploads = 0;
};

// Runs in the transaction of an append, and sees the dataset with its new rows.
using AlongsideAppend = std::function<absl::Status(sql::Transaction&, const DatasetRecord&)>;

// A run of a dataset's rows.
struct Segment {
  size_t first_row = 0;
  size_t rows = 0;
  std::string table_blob;
  std::string row_keys;  // see server/datasets/row_keys.h
};

struct StagedSegment {
  size_t rows = 0;
  std::string row_keys;
  std::unique_ptr<StagedBlob> table;
};

// Thread-safe.
class DatasetStore {
 public:
  explicit DatasetStore(sql::Database& database) : database_(database) {}

  // NOT_FOUND if there is none. Whatever reads a damaged part of one fails with DatasetDamaged, but
  // it can still be listed and deleted.
  absl::StatusOr<DatasetRecord> Get(const std::string& name);
  absl::StatusOr<std::vector<DatasetRecord>> List(const std::string& after_name, size_t count,
                                                  std::string_view owner);

  // The next few segments from `first_row` on. NOT_FOUND if the dataset has been deleted.
  absl::StatusOr<std::vector<Segment>> Segments(const DatasetRecord& dataset, size_t first_row);
  absl::StatusOr<std::string> ReadTable(const DatasetRecord& dataset, const Segment& segment);

  // The one that holds `row`, without its keys.
  absl::StatusOr<Segment> SegmentOf(const DatasetRecord& dataset, size_t row);

  // Of every row, or of some.
  absl::StatusOr<std::vector<RowState>> RowStates(const DatasetRecord& dataset);
  absl::StatusOr<std::vector<RowState>> RowStates(const DatasetRecord& dataset, RowRange range);

  // For what uploads.h and removals.h read.
  sql::Session& session() { return database_; }

  absl::StatusOr<StagedSegment> Stage(size_t rows, std::string row_keys, std::string_view table,
                                      std::string_view owner = "");

  // These three store the `sample` of `dataset` too. The caller has worked the change out from the
  // dataset's rows, so each is ABORTED if those have changed since. Lists of rows must rise.

  // Adds the segments in place of the rows `replaced`, making the dataset if it has no id.
  absl::StatusOr<DatasetRecord> Append(DatasetRecord dataset, UploadRecord upload,
                                       const std::vector<StagedSegment>& segments,
                                       const Allowance& allowance = {},
                                       const AlongsideAppend& alongside = nullptr,
                                       const std::vector<size_t>& replaced = {});

  // Removed rows stay stored for earlier jobs, so these two change no owner's count of bytes.
  absl::StatusOr<DatasetRecord> Remove(DatasetRecord dataset, const Removal& removal);
  // Also brings back the rows that the upload replaced.
  absl::StatusOr<DatasetRecord> Undo(DatasetRecord dataset, const UploadRecord& upload,
                                     const Removal& removal);

  // FAILED_PRECONDITION while a job still needs it.
  absl::Status Delete(const std::string& name);

 private:
  sql::Database& database_;
};

// Takes out what is left of a fleet's rows, for which it has added `successors` new ones. Says
// whether a user had corrected any of them. Does nothing if the dataset has been deleted.
absl::StatusOr<bool> RetireRows(sql::Transaction& transaction, const std::string& dataset_id,
                                RowRange range, size_t successors);

// DATA_LOSS, naming the dataset.
absl::Status DatasetDamaged(const DatasetRecord& dataset, std::string_view cause);

absl::StatusOr<DatasetRecord> GetDatasetIn(sql::Session& session, const std::string& name);

}  // namespace furrow
