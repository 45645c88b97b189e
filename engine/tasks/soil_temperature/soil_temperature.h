#pragma once

#include "engine/tasks/task.h"

namespace furrow {

// Daily soil temperature from the weather so far (stages "general/..."), corrected by the latest
// probe reading (a stage "probe/NAME" for each depth that may have been read).
extern const Task kSoilTemperatureTask;

}  // namespace furrow
