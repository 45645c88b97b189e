#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/grpc/address.h"
#include "server/jobs/worker.h"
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
  std::vector<std::string> listed_models;  // mounted and stored models that metrics may name
  std::string store;                       // as for Store::At
  size_t model_cache_mib = kDefaultCacheMib;
  LogOptions logs;
};

// One replica of the service. It starts by taking its ports and saying NOT_SERVING; the owner then
// fills the registry and calls Open.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Drains: says NOT_SERVING, takes no new calls, lets the running ones finish, and hands back its
  // jobs.
  ~Server();

  Store& store() { return *store_; }
  Registry& registry() { return registry_; }
  const Metrics& metrics() const { return metrics_; }

  // With the ports that were really taken.
  const ServerOptions& options() const { return options_; }

  // One that listens also starts to follow the store.
  void Open();

  void AddWorker(const WorkerOptions& options);

  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  Server(ServerOptions options, std::unique_ptr<Store> store);

  absl::Status Listen();
  void FollowStore();

  ServerOptions options_;
  std::unique_ptr<Store> store_;
  Registry registry_;
  Metrics metrics_;
  Gate gate_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<Health> health_;
  std::unique_ptr<grpc::Server> server_;
  bool store_up_ = true;  // for the thread that follows it
  std::vector<std::jthread> threads_;
};

}  // namespace furrow
