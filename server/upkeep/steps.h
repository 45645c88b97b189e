#pragma once

#include <functional>
#include <thread>

#include "engine/data/status_macros.h"
#include "server/store/sql/connection.h"

namespace furrow {

// One short write of a long task. False if it found nothing to do.
using UpkeepStep = std::function<absl::StatusOr<bool>()>;

// Asked before each step. Its error ends the task, which can be taken up again later.
using MayGoOn = std::function<absl::Status()>;

// Runs `step` until it has nothing to do, and returns whether it had anything.
inline absl::StatusOr<bool> RepeatStep(const UpkeepStep& step, const MayGoOn& may_go_on) {
  for (bool any = false;; any = true) {
    RETURN_IF_ERROR(may_go_on());
    const sql::Clock::time_point began = sql::Clock::now();
    ASSIGN_OR_RETURN(const bool worked, step());
    if (!worked) return any;
    // No lock here is fair, so other writers get their turn only if it is left free for a while.
    std::this_thread::sleep_for(
        std::min<sql::Clock::duration>(sql::Clock::now() - began, std::chrono::milliseconds(250)));
  }
}

}  // namespace furrow
