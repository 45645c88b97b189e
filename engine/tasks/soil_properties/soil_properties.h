#pragma once

#include "engine/tasks/task.h"

namespace furrow {

// Organic carbon, CEC and bulk density from any subset of the inputs, with a stage for each, plus
// spectral indices and fertility flags.
extern const Task kSoilPropertiesTask;

}  // namespace furrow
