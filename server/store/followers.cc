#include "server/store/followers.h"

namespace furrow {

absl::Status NoteChangedRows(sql::Transaction& transaction, const std::string& dataset_id,
                             size_t rows) {
  if (rows == 0) return absl::OkStatus();
  return transaction.sql.Run(
      "UPDATE furrow_retraining SET changed_rows = changed_rows + $2, "
      "due = CASE WHEN changed_rows + $2 >= every_rows THEN 1 ELSE 0 END "
      "WHERE dataset = (SELECT name FROM furrow_datasets WHERE id = $1)",
      {dataset_id, rows});
}

}  // namespace furrow
