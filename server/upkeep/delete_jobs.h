#pragma once

#include <string>
#include <vector>

#include "server/store/sql/database.h"

namespace furrow {

struct DeletedJob {
  std::string model;
  int64_t version = 0;  // that it made, if any
};

// Deletes the training jobs whose ids are the first column of `found`, with their fits, and
// takes them off their owners' counts. A worker that has one finds that its lease is lost.
absl::StatusOr<std::vector<DeletedJob>> DeleteJobsIn(sql::Transaction& transaction,
                                                     const sql::Rows& found);

}  // namespace furrow
