#include "server/store/removals.h"

#include <algorithm>

#include "engine/data/status_macros.h"

namespace furrow {
namespace {

// A record is a bit mask of rows within one such block. So a million scattered rows take a few
// hundred statements, and the records that touch a range can be found by the index. Stored records
// depend on it.
constexpr size_t kMaskBlockRows = 4096;

}  // namespace

absl::Status InsertRemoval(sql::Session& session, const std::string& dataset_id, int64_t number,
                           const Removal& removal) {
  for (auto row = removal.rows.begin(); row != removal.rows.end();) {
    const size_t first = *row;
    std::string mask;
    for (; row != removal.rows.end() && *row / kMaskBlockRows == first / kMaskBlockRows; ++row) {
      const size_t bit = *row - first;
      mask.resize(bit / 8 + 1);
      mask.back() = static_cast<char>(mask.back() | 1 << bit % 8);
    }
    RETURN_IF_ERROR(session.Run("INSERT INTO furrow_removals VALUES ($1, $2, $3, $4, $5, $6, 0)",
                                {dataset_id, first, number, sql::Bytes{mask},
                                 static_cast<int>(removal.cause), removal.upload}));
  }
  return absl::OkStatus();
}

absl::Status RestoreReplaced(sql::Session& session, const std::string& dataset_id, int64_t number,
                             int64_t upload) {
  return session.Run(
      "UPDATE furrow_removals SET restoral = $2 WHERE dataset_id = $1 AND upload = $3",
      {dataset_id, number, upload});
}

absl::StatusOr<std::vector<Removal>> RemovalsIn(sql::Session& session,
                                                const std::string& dataset_id, int64_t as_of,
                                                RowRange range) {
  if (as_of == 0) return std::vector<Removal>();
  const size_t end = range.first_row + range.rows;
  ASSIGN_OR_RETURN(
      const sql::Rows records,
      session.Query("SELECT first_row, mask, cause, upload FROM furrow_removals "
                    "WHERE dataset_id = $1 AND first_row >= $2 AND first_row < $3 "
                    "AND removal <= $4 AND (restoral = 0 OR restoral > $4)",
                    {dataset_id, range.first_row / kMaskBlockRows * kMaskBlockRows, end, as_of}));
  std::vector<Removal> removals;
  for (const sql::Record& record : records) {
    Removal removal{.cause = static_cast<RowState>(record.Int(2)), .upload = record.Int(3)};
    const std::string& mask = record.Text(1);
    for (size_t bit = 0; bit < 8 * mask.size(); ++bit) {
      const size_t row = record.Int(0) + bit;
      const bool set = (static_cast<unsigned char>(mask[bit / 8]) >> bit % 8 & 1) != 0;
      if (set && row >= range.first_row && row < end) removal.rows.push_back(row);
    }
    if (!removal.rows.empty()) removals.push_back(std::move(removal));
  }
  return removals;
}

absl::StatusOr<std::vector<RowState>> RowStatesIn(sql::Session& session,
                                                  const std::string& dataset_id, int64_t as_of,
                                                  RowRange range) {
  ASSIGN_OR_RETURN(const std::vector<Removal> removals,
                   RemovalsIn(session, dataset_id, as_of, range));
  std::vector<RowState> states(range.rows, RowState::kLive);
  for (const Removal& removal : removals) {
    for (const size_t row : removal.rows) states[row - range.first_row] = removal.cause;
  }
  return states;
}

}  // namespace furrow
