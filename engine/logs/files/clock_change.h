#pragma once

#include <cstdint>
#include <span>

#include "engine/logs/files/run.h"

namespace furrow::logs {

// Keeps a job's ordered runs, given as they were logged, on the clock of the first, also where
// summer time ended between two of them. Returns how often it ended.
int64_t KeepOneClock(std::span<Run> runs);

}  // namespace furrow::logs
