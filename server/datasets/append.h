#pragma once

#include <functional>
#include <string>

#include "engine/data/table.h"
#include "server/datasets/key_cache.h"
#include "server/datasets/sample.h"
#include "server/store/datasets.h"

namespace furrow {

// Rows and cells have the readers' limits, so that any dataset can be exported and read again.
inline constexpr size_t kMaxDatasetBytes = size_t{1} << 30;

struct NewRows {
  std::string dataset;
  std::string task;
  std::string request_id;  // if empty, the rows' own digest stands in
  const Table& table;
  PlaceOfRow place_of;
  // The part of `table` that tells a retry, where the rest may differ from one time to the next.
  const Table* identity = &table;
  Allowance allowance;
  KeyCache* key_cache = nullptr;  // for a caller that adds a few rows at a time
  // For one row: whether a stored row with its key and other values is that row all the same.
  std::function<bool(const Table& stored, size_t stored_row)> agrees;
  AlongsideAppend alongside;
  RowSource source = RowSource::kFiles;
  std::string source_name;
  // Each row takes the place of the one with its key, or for want of a key, with its id.
  bool replace = false;
  std::span<const uint64_t> replace_rows;  // numbers from 1, of rows that go in the same step
};

struct Appended {
  DatasetRecord dataset;
  size_t added = 0;    // with those that replaced others
  size_t keyless = 0;  // of those added
  size_t replaced = 0;
  // Left out, as a user has removed them, or has put other values in their place. The rest of the
  // rows were there already.
  size_t removed_before = 0;
  size_t corrected_before = 0;
  // The upload that this made, if it changed anything, or the one with its request's id.
  int64_t upload = 0;
  std::optional<UploadRecord> earlier;  // the one that it repeats
};

// Adds the rows that the dataset lacks, making it if need be: all of them or none. ALREADY_EXISTS
// if a row's key, or the request's id, is stored with other content. See row_fates.h for the rules.
absl::StatusOr<Appended> AppendRows(DatasetStore& store, const NewRows& rows);

// The dataset of that name, or an unsaved empty one. An empty `task` accepts the stored one's.
absl::StatusOr<DatasetRecord> DatasetToAppendTo(DatasetStore& store, const std::string& name,
                                                const std::string& task);

// Runs `attempt` again while another call's change comes between its reading and its writing.
template <typename Attempt>
auto RetryWhileAborted(const Attempt& attempt) {
  // Each retry means that another change went through.
  constexpr int kMostTries = 100;
  auto result = attempt();
  for (int tries = 1; tries < kMostTries && absl::IsAborted(result.status()); ++tries) {
    result = attempt();
  }
  return result;
}

}  // namespace furrow
