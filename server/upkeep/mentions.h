#pragma once

#include "server/upkeep/erasure_record.h"

// Steps of an erasure for rows that mention an owner, and may be another's. No index finds them, so
// each searches without the store's lock. Each returns false if it found none.
namespace furrow {

// The jobs for its models, those on its datasets, and those that its tokens made.
absl::StatusOr<bool> DeleteSomeJobs(const ErasureRecord& erasure, bool only_unfinished);

// Others' fleets that are compared with one of its models go back to their default.
absl::StatusOr<bool> ClearSomeFleetModels(const ErasureRecord& erasure);

}  // namespace furrow
