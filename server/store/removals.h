#pragma once

#include <string>
#include <vector>

#include "server/store/sql/connection.h"

namespace furrow {

// A dataset's rows stay where they are. Its removals, numbered from 1, say which no longer count
// and why. An undo takes a removal back under a number of its own, so the number of the latest
// still names an exact set of rows.

// The values are stored.
enum class RowState : uint8_t {
  kLive = 0,
  kRemoved = 1,   // by a user
  kReplaced = 2,  // by a row of a later upload
  kUndone = 3,    // with its upload, as if that had never been
  kRevised = 4,   // by its fleet
};

// Whether a user has decided against the row, so that sending it again must not bring it back.
inline bool IsCorrected(RowState state) {
  return state == RowState::kRemoved || state == RowState::kReplaced;
}

struct RowRange {
  size_t first_row = 0;
  size_t rows = 0;
};

struct Removal {
  RowState cause = RowState::kRemoved;
  std::vector<size_t> rows;  // rising
  int64_t upload = 0;        // the number of the one that replaced them
};

absl::Status InsertRemoval(sql::Session& session, const std::string& dataset_id, int64_t number,
                           const Removal& removal);

// Brings back the rows that an upload replaced, from the removal `number` on.
absl::Status RestoreReplaced(sql::Session& session, const std::string& dataset_id, int64_t number,
                             int64_t upload);

// What was in force in `range` after the removal `as_of`. A large removal comes in pieces.
absl::StatusOr<std::vector<Removal>> RemovalsIn(sql::Session& session,
                                                const std::string& dataset_id, int64_t as_of,
                                                RowRange range);

// The same for each row of the range.
absl::StatusOr<std::vector<RowState>> RowStatesIn(sql::Session& session,
                                                  const std::string& dataset_id, int64_t as_of,
                                                  RowRange range);

}  // namespace furrow
