#pragma once

#include <vector>

#include "engine/logs/files/read.h"
#include "engine/logs/files/run.h"

namespace furrow::logs {

// Makes one log of a job's ordered runs, given as they were logged. Where two cover the same time,
// each signal comes from the one that started first.
JobLog MergeRuns(JobFacts facts, std::vector<Run> runs);

}  // namespace furrow::logs
