#pragma once

#include <span>
#include <vector>

#include "server/upkeep/erasure_record.h"

namespace furrow {

// The rows of one table that are an owner's. The SQL has the owner as $1.
struct OwnedRows {
  const char* table;
  const char* key;
  std::string condition;
  // What a row adds to which of the reply's counts.
  const char* count = nullptr;
  const char* amount = "1";
  const char* large_column = nullptr;   // whose bytes bound a step
  std::vector<const char*> blobs = {};  // the columns that refer to one
  bool apart = false;                   // its writers do without the store's lock
};

// Each in the order of deletion, which puts a row after those that are found through it.
std::span<const OwnedRows> RowsOfModels();
std::span<const OwnedRows> OtherOwnedRows();

absl::StatusOr<bool> HasRows(const ErasureRecord& erasure, const OwnedRows& rows);

// One step. False if there were none.
absl::StatusOr<bool> DeleteSomeRows(const ErasureRecord& erasure, const OwnedRows& rows);

}  // namespace furrow
