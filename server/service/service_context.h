#pragma once

#include "server/registry/registry.h"
#include "server/service/predict/served_models.h"
#include "server/service/transfer/transfer.h"
#include "server/telemetry/open_job.h"

namespace furrow {

// What the handlers work with. The store and the registry must outlive it.
struct ServiceContext {
  Store& store;
  Registry& registry;
  FieldJobServices jobs;
  size_t max_queued_jobs;
  ServedModels models{registry, jobs.rollouts};
  std::atomic<bool> ready = false;  // the models are loaded, and the replica is not draining
};

}  // namespace furrow
