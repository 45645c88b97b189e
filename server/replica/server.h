#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/address.h"
#include "server/http/port/http_options.h"
#include "server/jobs/worker.h"
#include "server/service/gate/gate.h"

namespace grpc {
class Channel;
class Server;
class ServerCredentials;
}  // namespace grpc

namespace furrow {

class CallQueue;
struct CallThreads;
class GateService;
class Health;
class HttpPort;

struct ServerOptions {
  std::optional<Address> listen;   // none for a server that is reached only in its own process
  std::optional<Address> http;     // none for no HTTP port
  std::optional<Address> metrics;  // none for no metrics port
  std::vector<std::string> listed_models;  // mounted and stored models that metrics may name
  std::string store;                       // as for Store::At
  std::string shared_owner;                // whose models every owner may call; empty for none
  int keep_history_days = 0;  // of finished training jobs and of changes; 0 keeps them for ever
  size_t model_cache_mib = kDefaultCacheMib;
  LogOptions logs;
  AccessOptions access;
  ServiceLimits limits;
  HttpOptions http_options;
  int max_connection_age_seconds = kDefaultConnectionAgeSeconds;
};

// One replica of the service. It starts by taking its ports and saying NOT_SERVING; the owner then
// fills the registry and calls Open.
class Server {
 public:
  // Refuses an address beyond loopback that anyone could use.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Drains: goes unready, ends its log streams, and lets the running calls finish.
  ~Server();

  Store& store() { return *store_; }
  Registry& registry() { return registry_; }
  Rollouts& rollouts() { return rollouts_; }
  Gate& gate() { return gate_; }

  // What /metrics gives.
  std::string Scrape() const;

  // With the ports that were really taken.
  const ServerOptions& options() const { return options_; }

  // One that listens also starts to follow the store and its credentials' files.
  void Open();

  // Says so to every health check, and hands back its jobs, but goes on serving.
  void GoUnready();

  // One that takes any training job comes with a worker for fleets.
  void AddWorker(const WorkerOptions& options);
  void AddFleetWorker(int lease_seconds = JobLimits().lease_seconds, bool spare = false);

  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  Server(ServerOptions options, std::unique_ptr<Access> access, std::unique_ptr<Store> store);

  absl::Status Listen();
  absl::Status ListenForHttp();
  void FollowStore();
  void FollowJobs();
  void FollowAccess();

  ServerOptions options_;
  std::unique_ptr<Access> access_;
  Metrics metrics_;
  std::unique_ptr<Store> store_;
  Registry registry_;
  Rollouts rollouts_{*store_, registry_};
  Gate gate_;
  std::unique_ptr<GateService> service_;
  std::unique_ptr<Health> health_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::unique_ptr<CallQueue>> call_queues_;  // one for each core
  std::unique_ptr<CallThreads> call_threads_;
  std::unique_ptr<HttpPort> http_port_;
  std::unique_ptr<HttpPort> metrics_port_;
  std::atomic<bool> store_up_ = true;
  std::vector<std::jthread> followers_;
  std::vector<std::jthread> workers_;
};

}  // namespace furrow
