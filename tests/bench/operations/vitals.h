#pragma once

#include <sys/types.h>

#include <string>
#include <thread>
#include <vector>

#include "tally.h"

namespace furrow {

// Watches a replica as an orchestrator would, five times a second until Finish.
class Vitals {
 public:
  // Kubernetes' default for a probe.
  static constexpr std::chrono::seconds kTimeout{1};

  struct Probes {
    CallTally answers;
    std::vector<double> seconds;
  };

  // Each probe makes a new connection.
  Vitals(pid_t pid, const std::string& address, const std::string& ca_file,
         const std::string& metrics_address);

  // The rest may be read only after this.
  void Finish() { threads_.clear(); }

  const Probes& grpc_health() const { return grpc_health_; }
  const Probes& healthz() const { return healthz_; }
  const std::vector<double>& resident_mib() const { return resident_mib_; }
  int64_t most_threads() const { return most_threads_; }

 private:
  Probes grpc_health_;
  Probes healthz_;
  std::vector<double> resident_mib_;
  int64_t most_threads_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace furrow
