#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/datasets/append.h"
#include "server/datasets/row_keys.h"

namespace furrow {

// Decides what becomes of each row of an upload, from the stored rows with its key:
//
//   the dataset has            a file               a log            with `replace`
//   the same row               repeated             repeated         repeated
//   other values               an error             an error         replaces them
//   ... put there by a user    left out if it is    left out         replaces them
//                              the row that went
//   only a removed row         left out if equal    left out         added
//
// So a file that has grown does not bring back a row that was removed, and the right row goes in
// where a wrong one was. What an undo took away leaves no such trace.
class RowFates {
 public:
  struct Outcome {
    std::vector<size_t> fresh;     // rows of the upload, rising
    std::vector<size_t> replaced;  // rows of the dataset, rising
    size_t removed_before = 0;
    size_t corrected_before = 0;
  };

  // All must outlive this.
  RowFates(DatasetStore& store, const Task& task, const NewRows& rows, const RowKeys& keys)
      : store_(store), task_(task), rows_(rows), keys_(keys) {}

  // Comes first. Refuses a key that the upload has twice with different values.
  absl::Status IndexOwnRows();
  size_t keyless_rows() const { return keyless_.size(); }

  // `sent_before` says that an earlier upload had the same rows. A second call reads only the keys
  // that were added since the first, unless rows were removed too.
  absl::StatusOr<Outcome> Decide(const DatasetRecord& dataset, bool sent_before);

 private:
  // What the dataset has under one row's key.
  struct Stored {
    std::optional<uint32_t> live_row;
    bool live_is_equal = false;
    bool corrected = false;  // a user has removed or replaced a row
    bool corrected_is_equal = false;
  };

  absl::Status ReadKeys(const DatasetRecord& dataset);
  absl::StatusOr<std::vector<size_t>> RowsToReplace(const DatasetRecord& dataset);
  absl::Status DecideRow(size_t row, bool sent_before, Outcome& outcome);
  absl::Status CheckAgrees(size_t row, size_t stored_row);

  DatasetStore& store_;
  const Task& task_;
  const NewRows& rows_;
  const RowKeys& keys_;
  absl::flat_hash_map<std::string_view, size_t, std::hash<std::string_view>> row_of_key_;
  std::vector<size_t> keyed_;  // the first row with each key
  std::vector<size_t> keyless_;
  std::vector<size_t> numbered_;  // the stored rows that `replace_rows` names
  std::vector<Stored> stored_;    // for each row
  DatasetRecord read_;            // as it was when its keys were last read
};

}  // namespace furrow
