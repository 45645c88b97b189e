#pragma once

#include "engine/data/rows.h"
#include "engine/tasks/results.h"
#include "engine/tasks/traction/field_pass.h"

namespace furrow {

// Answers what the row's tractor does with this draft: its limit, slip, engine load and fuel.
// `slip_factor` is the field's slip over Brixius's, with its interval.
void AnswerPerformance(const Row& row, const FieldPass& pass, const Estimate& draft_kn,
                       const Estimate& slip_factor, Answer& answer);

}  // namespace furrow
