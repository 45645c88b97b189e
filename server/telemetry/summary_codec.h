#pragma once

#include "engine/logs/job_facts.h"
#include "engine/logs/summary.h"
#include "furrow/v1/job_summary.pb.h"

namespace furrow {

// All that was measured, to three decimals, so that a row reads the same on any processor.
v1::JobSummary WriteSummary(const logs::JobFacts& facts, const logs::Summary& summary);

// Sets an optional number, unless it is absent.
template <typename Message>
void SetRounded(Message* message, void (Message::*set)(double), double value) {
  const double rounded = std::round(value * 1000) / 1000;
  if (std::isfinite(rounded)) (message->*set)(rounded);
}

void AddWarning(const Problem& problem, v1::JobSummary* summary);

}  // namespace furrow
