#pragma once

#include "server/store/sql/database.h"
#include "server/upkeep/steps.h"

namespace furrow {

// Deletes the training jobs that ended, and the lines of the history that were written, more than
// `keep_days` ago. It keeps the latest line, and the last job of each model that follows a dataset.
// With 0 days it keeps everything.
absl::Status PruneHistory(sql::Database& database, int keep_days, const MayGoOn& may_go_on);

}  // namespace furrow
