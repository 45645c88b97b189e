#pragma once

#include "engine/tasks/task.h"

namespace furrow {

// A regression from whatever columns a traction table has, for one that the equations cannot read.
extern const Task kDirectTractionTask;

}  // namespace furrow
