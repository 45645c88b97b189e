#include "cluster.h"

#include <csignal>

#include "tests/support/traffic/secure_channel.h"

namespace furrow {

Cluster::Cluster(const std::vector<std::string>& flags) {
  flags_.insert(flags_.end(), flags.begin(), flags.end());
  for (int index = 0; index < kReplicas; ++index) Start(index);
}

void Cluster::Start(int index) {
  std::vector<std::string> flags = flags_;
  flags.insert(flags.end(), {"--listen", ports_.at(index).address()});
  replicas_.at(index).emplace(place_.location(), flags, credentials_.Client(secret_));
}

std::shared_ptr<grpc::Channel> Cluster::NewChannel(const std::string& service_config) const {
  std::vector<std::string> addresses;
  addresses.reserve(kReplicas);
  for (const ReservedPort& port : ports_) addresses.push_back(port.address());
  return SecureChannel(addresses, credentials_.ca(), secret_, service_config);
}

Outcome Cluster::Restart(int index) {
  Program& process = replica(index).process();
  process.Signal(SIGTERM);
  Await("a replica to exit", [&] { return ProcNumber(process.pid(), "status", "VmRSS:") == 0; });
  Outcome outcome = process.Wait();
  Start(index);
  return outcome;
}

}  // namespace furrow
