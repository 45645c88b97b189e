#pragma once

#include <thread>

#include "server/datasets/key_cache.h"
#include "server/fleet/field_cache.h"
#include "server/metrics/metrics.h"
#include "server/rollouts/rollouts.h"

namespace furrow {

// The first four must outlive the worker.
struct FleetServices {
  Store& store;
  const Registry& registry;
  const Rollouts& rollouts;
  Metrics& metrics;
  double alert_level_pct;
  std::chrono::milliseconds lease_term;
  // It serves only owners that no other worker is serving, so that one owner's long rounds do not
  // make the others' jobs late.
  bool spare = false;
};

// Turns fleets' inboxes into jobs, events and training rows, one fleet at a time. Any step may be
// cut off and done again by another worker, with the same result. Not thread-safe.
class FleetWorker {
 public:
  explicit FleetWorker(FleetServices services) : services_(services) {}

  // Gives one fleet a turn. False if none has work.
  bool RunRound(const std::stop_token& stop = {});

 private:
  FleetServices services_;
  FieldCache fields_;
  KeyCache keys_;
  uint64_t erasures_ = 0;  // that the replica had seen when those were last emptied
};

// A thread that runs rounds until it is destroyed.
[[nodiscard]] std::jthread StartFleetWorker(FleetServices services);

}  // namespace furrow
