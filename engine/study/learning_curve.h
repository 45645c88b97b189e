#pragma once

#include "engine/tasks/task.h"
#include "furrow/v1/report.pb.h"

namespace furrow {

// A fit's curve is every loss that was reported while it ran, whichever inner fit reported it. That
// is the model's own error only if one learner ran once, straight on the values of one target. This
// removes any other curve. It needs only the report, so it also corrects those that earlier
// releases stored.
void KeepOnlyTrueCurve(const Task& task, v1::Report* report);

}  // namespace furrow
