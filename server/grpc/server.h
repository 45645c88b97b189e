#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/grpc/address.h"
#include "server/service/gate.h"

namespace grpc {
class Channel;
class Server;
class Service;
}  // namespace grpc

namespace furrow {

class Health;

struct ServerOptions {
  std::optional<Address> listen;   // none for a server that is reached only in its own process
  std::optional<Address> metrics;  // none for no metrics port
  std::vector<std::string> listed_models;  // mounted models that metrics may name
};

// One replica of the service. It starts by taking its ports and saying NOT_SERVING; the owner then
// fills the registry and calls Open.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Drains: says NOT_SERVING, takes no new calls, and lets the running ones finish.
  ~Server();

  Registry& registry() { return registry_; }
  const Metrics& metrics() const { return metrics_; }

  // With the ports that were really taken.
  const ServerOptions& options() const { return options_; }

  void Open();

  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  explicit Server(const ServerOptions& options);

  absl::Status Listen();

  ServerOptions options_;
  Registry registry_;
  Metrics metrics_;
  Gate gate_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<Health> health_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace furrow
