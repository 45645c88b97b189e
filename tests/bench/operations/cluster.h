#pragma once

#include <array>
#include <optional>

#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/traffic/reserved_port.h"

namespace furrow {

// Three replicas on one PostgreSQL, with TLS and tokens. Each keeps its port through a restart.
class Cluster {
 public:
  static constexpr int kReplicas = 3;

  explicit Cluster(const std::vector<std::string>& flags);

  Replica& replica(int index) { return replicas_.at(index).value(); }

  // To all of them.
  std::shared_ptr<grpc::Channel> NewChannel(const std::string& service_config) const;

  // Sends SIGTERM, and returns how the old process ended once a new one is ready.
  Outcome Restart(int index);

 private:
  void Start(int index);

  StorePlace place_{"postgres"};
  Credentials credentials_;
  std::string secret_ = credentials_.NewToken("all", "predict,ingest,train,admin", "");
  std::vector<std::string> flags_ = credentials_.ServeFlags();
  std::array<ReservedPort, kReplicas> ports_;
  std::array<std::optional<Replica>, kReplicas> replicas_;
};

}  // namespace furrow
