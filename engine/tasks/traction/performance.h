#pragma once

#include "engine/data/rows.h"
#include "engine/tasks/results.h"
#include "engine/tasks/traction/field_pass.h"

namespace furrow {

// The field's values over the equations', each with its interval.
struct FieldFactors {
  Estimate slip;
  Estimate tractive_force;  // absent if it was never measured, as is the next
  Estimate max_pull;
};

// Answers what the row's tractor does with this draft: its limit, slip, engine load and fuel.
void AnswerPerformance(const Row& row, const FieldPass& pass, const Estimate& draft_kn,
                       const FieldFactors& factors, Answer& answer);

// By traction or by power, whichever gives out first.
double PlainMaxPullKn(const Row& row, const FieldPass& pass, double slip_factor);

}  // namespace furrow
