#pragma once

#include "engine/tasks/task.h"

namespace furrow {

// Draft by ASABE D497 and traction by Brixius. A trained model corrects the draft (stage "draft"),
// and the slip that is then solved for (stage "slip").
extern const Task kTractionTask;

}  // namespace furrow
