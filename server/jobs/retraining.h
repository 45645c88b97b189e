#pragma once

#include <optional>
#include <string>

#include "server/registry/registry.h"

namespace furrow {

// Queues the job of the next follower that is due, and returns its id for the caller to claim. None
// if no follower is due. Empty if one was and got no job: it has been told why, or another worker
// came first.
absl::StatusOr<std::optional<std::string>> QueueNextRetraining(Store& store,
                                                               const Registry& registry);

}  // namespace furrow
