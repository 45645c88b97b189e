#pragma once

#include <string>
#include <thread>

#include "server/jobs/job_limits.h"
#include "server/metrics/metrics.h"
#include "server/registry/registry.h"

namespace furrow {

struct WorkerOptions {
  // The program that has the commands of job_limits.h. This name holds even after an upgrade has
  // replaced the file.
  std::string program = "/proc/self/exe";
  JobLimits limits;
  size_t workers = 1;    // that share the container's memory, this one included
  std::string only_job;  // empty to take any
};

// A thread that claims jobs, due followers and studies' fits from the store, and runs them one at
// a time in a process of their own. When it is destroyed it hands back what it has. The arguments
// must outlive it.
[[nodiscard]] std::jthread StartWorker(Store& store, Registry& registry, Metrics& metrics,
                                       WorkerOptions options);

}  // namespace furrow
