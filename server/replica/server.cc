#include "server/replica/server.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/fleet/fleet_worker.h"
#include "server/fleet/tables/inbox.h"
#include "server/grpc/gate_service.h"
#include "server/grpc/health.h"
#include "server/grpc/tls_credentials.h"
#include "server/grpc/transport.h"
#include "server/http/port/http_port.h"
#include "server/http/port/metrics_port.h"
#include "server/http/routes/dispatch.h"
#include "server/service/messages/limits.h"
#include "server/threads/cores.h"
#include "server/threads/periodic.h"
#include "server/upkeep/tend.h"

namespace furrow {
namespace {

// Well inside the 30 s that Kubernetes allows by default. The longest call takes under a second.
constexpr std::chrono::seconds kDrainTime(10);

// gRPC closes a socket as soon as its last reply is written. If the client is still reading a large
// one, the kernel resets the connection and the rest is lost.
constexpr std::chrono::seconds kReadingTime(1);

// Leaves most of the promised 2 s for loading the new version.
constexpr std::chrono::milliseconds kFollowPause(250);
constexpr std::chrono::seconds kJobCountPause(2);
constexpr std::chrono::seconds kTallyPause(1);
// A change takes two looks.
constexpr std::chrono::milliseconds kReloadPause(500);

absl::Status CheckExposure(const ServerOptions& options) {
  const AccessOptions& access = options.access;
  const bool credentials =
      !access.tokens.empty() || !access.jwks.empty() || !access.tls_client_ca.empty();
  if (access.behind_proxy || (!access.tls_cert.empty() && credentials)) return absl::OkStatus();
  for (const std::optional<Address>& address : {options.listen, options.http, options.metrics}) {
    if (!address || address->IsLoopback()) continue;
    return absl::InvalidArgumentError(Format(
        "%s is not a loopback address, so the service needs TLS (--tls-cert and --tls-key) and "
        "credentials (--tokens, --jwks or --tls-client-ca); or give --behind-proxy if a mesh or "
        "proxy "
        "provides them",
        address->ToString()));
  }
  return absl::OkStatus();
}

}  // namespace

Server::Server(ServerOptions options, std::unique_ptr<Access> access, std::unique_ptr<Store> store)
    : options_(std::move(options)),
      access_(std::move(access)),
      metrics_(options_.listed_models),
      store_(std::move(store)),
      registry_(*store_, options_.model_cache_mib << 20, options_.shared_owner),
      gate_(*access_, *store_, registry_, rollouts_, metrics_, options_.limits, options_.logs),
      service_(std::make_unique<GateService>(gate_)),
      health_(std::make_unique<Health>(service_->names())) {
  store_->database.Observe(std::bind_front(&Metrics::RecordStoreUse, &metrics_));
}

Server::~Server() {
  GoUnready();
  const auto deadline = std::chrono::system_clock::now() + kDrainTime;
  const auto since_large_reply = gate_.Close(deadline);
  if (options_.listen) std::this_thread::sleep_for(kReadingTime - since_large_reply);
  if (server_)
    server_->Shutdown(std::max(deadline, std::chrono::system_clock::now() + kReadingTime));
  if (http_port_)
    http_port_->Close(std::max(deadline, std::chrono::system_clock::now() + kReadingTime));
  call_threads_.reset();
  call_queues_.clear();  // their last events still use the server
  for (std::jthread& follower : followers_) follower.request_stop();
  if (store_up_) rollouts_.Report().IgnoreError();
}

void Server::GoUnready() {
  health_->SetStopping();
  gate_.GoUnready();
  if (http_port_) http_port_->GoUnready();
  for (std::jthread& worker : workers_) worker.request_stop();
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  SendLibraryLogsToDebug();
  RETURN_IF_ERROR(CheckExposure(options));
  ASSIGN_OR_RETURN(std::unique_ptr<Access> access, Access::Load(options.access));
  ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::At(options.store));
  std::unique_ptr<Server> server(new Server(options, std::move(access), std::move(store)));
  RETURN_IF_ERROR(server->Listen());
  if (options.http) RETURN_IF_ERROR(server->ListenForHttp());
  if (std::optional<Address>& address = server->options_.metrics) {
    ASSIGN_OR_RETURN(
        server->metrics_port_,
        OpenMetricsPort(*address, {std::bind_front(&Server::Scrape, server.get()),
                                   std::bind_front(&Health::serving, server->health_.get())}));
    address->port = server->metrics_port_->port();
  }
  return server;
}

absl::Status Server::Listen() {
  grpc::ServerBuilder builder;
  service_->Register(builder);
  builder.RegisterService(health_.get());
  ConfigureTransport(std::chrono::seconds(options_.max_connection_age_seconds), builder);
  const std::string address = options_.listen ? options_.listen->ToString() : "";
  if (options_.listen) {
    credentials_ =
        access_->certificates() ? TlsCredentials(*access_) : grpc::InsecureServerCredentials();
    builder.AddListeningPort(address, credentials_, &options_.listen->port);
  }
  call_queues_.resize(options_.listen ? UsableCores() : 1);
  for (auto& queue : call_queues_)
    queue = std::make_unique<CallQueue>(builder.AddCompletionQueue());
  server_ = builder.BuildAndStart();
  if (!server_) {
    return absl::UnavailableError(
        Format("cannot listen on %s; is the port in use? --listen chooses another", address));
  }
  call_threads_ = std::make_unique<CallThreads>(MostCallsAtOnce(options_.limits));
  for (const auto& queue : call_queues_) service_->Serve(*server_, *queue, *call_threads_);
  return absl::OkStatus();
}

absl::Status Server::ListenForHttp() {
  ASSIGN_OR_RETURN(http_port_,
                   HttpPort::Open({*options_.http, options_.http_options,
                                   std::chrono::seconds(options_.max_connection_age_seconds),
                                   std::bind_front(AnswerHttp, std::ref(gate_),
                                                   std::cref(options_.http_options))},
                                  access_.get()));
  options_.http->port = http_port_->port();
  return absl::OkStatus();
}

std::string Server::Scrape() const { return metrics_.Scrape(gate_.occupancy()); }

void Server::FollowJobs() {
  // The thread that follows the store reports its errors.
  if (const auto counts = store_->jobs.Count(); counts.ok()) metrics_.SetJobCounts(*counts);
  if (const auto backlog = tables::BacklogOfAll(store_->database); backlog.ok()) {
    metrics_.SetFleetBacklog(backlog->samples, backlog->lag_ms);
  }
}

void Server::FollowAccess() {
  for (const auto& [what, good] : access_->Reload()) metrics_.SetReloadOk(what, good);
  if (const auto certificates = access_->certificates()) {
    metrics_.SetCertificateExpiry(certificates->expiry_unix_s);
  }
  // Every time, for the stream that opened while the last sweep ran.
  gate_.RecheckStreams();
}

void Server::FollowStore() {
  absl::Status status = registry_.stored().Follow();
  if (!absl::IsUnavailable(status)) status.Update(rollouts_.Follow());
  if (store_up_ && !status.ok()) {
    spdlog::error("{}; loaded models go on serving", std::string(status.message()));
  }
  if (!store_up_ && status.ok()) spdlog::info("the store answers again");
  store_up_ = status.ok();
  metrics_.SetStoreUp(store_up_);
  metrics_.SetModelCounts(registry_.Counts());
}

void Server::Open() {
  const VersionCounts counts = registry_.Counts();
  spdlog::info("{} model versions loaded, {} refused", counts.serving, counts.refused);
  metrics_.SetModelCounts(counts);
  if (options_.listen) {
    followers_.push_back(Periodically(kFollowPause, [this] { FollowStore(); }));
    // The thread that follows the store reports its errors.
    followers_.push_back(Periodically(kTallyPause, [this] { rollouts_.Report().IgnoreError(); }));
    followers_.push_back(rollouts_.StartComparing());
    followers_.push_back(Periodically(kJobCountPause, [this] { FollowJobs(); }));
    followers_.push_back(Periodically(kReloadPause, [this] { FollowAccess(); }));
    followers_.push_back(Periodically(kReloadPause, [this, seen = uint64_t{0}]() mutable {
      const uint64_t erasures = registry_.stored().erasures();
      if (std::exchange(seen, erasures) != erasures) gate_.ForgetRowKeys();
    }));
    followers_.push_back(StartTending(*store_, options_.keep_history_days));
  }
  gate_.Open();
  health_->SetServing();
}

void Server::AddWorker(const WorkerOptions& options) {
  workers_.push_back(StartWorker(*store_, registry_, metrics_, options));
  if (options.only_job.empty()) AddFleetWorker(options.limits.lease_seconds);
}

void Server::AddFleetWorker(int lease_seconds, bool spare) {
  workers_.push_back(
      StartFleetWorker({*store_, registry_, rollouts_, metrics_, options_.logs.alert_level_pct,
                        std::chrono::seconds(lease_seconds), spare}));
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return server_->InProcessChannel(grpc::ChannelArguments());
}

}  // namespace furrow
