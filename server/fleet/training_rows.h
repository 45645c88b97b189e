#pragma once

#include "server/datasets/key_cache.h"
#include "server/fleet/tables/fleets.h"

namespace furrow {

// The name of a fleet's dataset for a task.
std::string FleetDataset(const std::string& fleet, std::string_view task);

// Makes the dataset of that task, fuel or traction, follow some of the jobs that have been
// published: a job's new rows take the place of its old ones in one transaction, unless a user
// has removed or corrected any of those. False if it had followed them all.
absl::StatusOr<bool> FileSomeJobs(tables::FleetLease& lease, DatasetStore& datasets, KeyCache& keys,
                                  std::string_view task);

}  // namespace furrow
