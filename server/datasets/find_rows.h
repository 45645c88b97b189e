#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/datasets/sample.h"

namespace furrow {

// Finding the live rows that a user names.

struct FoundRows {
  std::vector<size_t> rows;  // rising
  size_t missing = 0;
  std::vector<std::string> notes;  // on the first few that are missing, among others
};

// Numbers count from 1.
absl::StatusOr<FoundRows> FindRowsByNumber(DatasetStore& store, const DatasetRecord& dataset,
                                           std::span<const uint64_t> numbers);

// A row of `table` with a whole key names the row with that key. Any other names the row that
// agrees with it in every column that both tables have, and is FAILED_PRECONDITION if more rows do
// than `table` has like it. So asking twice never takes a second row.
absl::StatusOr<FoundRows> FindRowsLike(DatasetStore& store, const DatasetRecord& dataset,
                                       const Table& table, const PlaceOfRow& place_of);

// A row's cells in the named columns as one text, by which rows of two tables can be compared.
class CellTexts {
 public:
  // `table` must outlive this.
  CellTexts(const Table& table, std::span<const std::string> names);

  std::string Of(size_t row) const;
  bool HasOtherValues(size_t row) const;

 private:
  std::vector<const Column*> named_;  // null where the table has no such column
  std::vector<const Column*> others_;
};

}  // namespace furrow
