#pragma once

#include "engine/tasks/task.h"

namespace furrow {

// Plain regression on any named columns, in one stage. Its inputs and results are all `extra`.
extern const Task kTableTask;

}  // namespace furrow
