#pragma once

#include <thread>

#include "server/store/store.h"
#include "server/upkeep/steps.h"

namespace furrow {

// The work that no call waits for: resumes erasures, prunes the history, and sweeps blobs. With
// nothing to do it only reads.
absl::Status TendStore(Store& store, int keep_history_days,
                       const MayGoOn& may_go_on = absl::OkStatus);

// A thread that does so at once and then every minute, until it is destroyed.
[[nodiscard]] std::jthread StartTending(Store& store, int keep_history_days);

}  // namespace furrow
