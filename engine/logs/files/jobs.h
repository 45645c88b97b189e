#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/logs/files/intake.h"
#include "engine/logs/files/read.h"

namespace furrow::logs {

// Decides which pieces are of one job, by the rules in docs/reference/log-files.md, and merges
// them.
absl::StatusOr<std::vector<JobLog>> GatherJobs(std::vector<Piece> pieces, files::Notes& notes);

}  // namespace furrow::logs
