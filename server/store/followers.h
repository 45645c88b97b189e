#pragma once

#include <string>

#include "server/store/sql/database.h"

namespace furrow {

// For every write that adds, replaces or removes rows of a dataset. It counts them for the models
// that follow it, and marks those that are then due, so that nothing has to look for them.
absl::Status NoteChangedRows(sql::Transaction& transaction, const std::string& dataset_id,
                             size_t rows);

}  // namespace furrow
