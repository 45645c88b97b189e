#include "server/grpc/server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include <thread>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/grpc/gate_service.h"
#include "server/grpc/health.h"
#include "server/service/limits.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

// Well inside the 30 s that Kubernetes allows by default. The longest call takes under a second.
constexpr std::chrono::seconds kDrainTime(10);

// gRPC closes a socket as soon as its last reply is written. If the client is still reading a large
// one, the kernel resets the connection and the rest is lost.
constexpr std::chrono::seconds kReadingTime(1);

// gRPC holds a whole message before it checks its size. Past this it resets the streams instead.
constexpr size_t kTransportBytes = size_t{256} << 20;

constexpr int kStreamWindowBytes = 16 << 10;

// Leaves most of the promised 2 s for loading the new version.
constexpr std::chrono::milliseconds kFollowPause(250);
constexpr std::chrono::minutes kSweepPause(1);

// The libraries' own lines are about single calls and sockets, and we report what matters of those.
void SendLibraryLogsToDebug() {
  gpr_set_log_function([](gpr_log_func_args* line) { spdlog::debug("grpc: {}", line->message); });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel level, const char* /*file*/,
                                     int /*line*/, const std::string& text) {
    const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
    spdlog::log(fatal ? spdlog::level::critical : spdlog::level::debug, "protobuf: {}", text);
  });
}

}  // namespace

Server::Server(ServerOptions options, std::unique_ptr<Store> store)
    : options_(std::move(options)),
      store_(std::move(store)),
      registry_(*store_, options_.model_cache_mib << 20),
      metrics_(options_.listed_models),
      gate_(*store_, registry_, metrics_, options_.logs) {
  std::set<std::string> names;
  for (const Method& method : gate_.methods()) {
    names.insert(method.descriptor->service()->full_name());
  }
  for (const std::string& name : names) {
    services_.push_back(std::make_unique<GateService>(gate_, name));
  }
  health_ = std::make_unique<Health>(std::move(names));
}

Server::~Server() {
  health_->SetStopping();
  for (std::jthread& thread : threads_) thread.request_stop();
  const auto deadline = std::chrono::system_clock::now() + kDrainTime;
  const auto since_large_reply = gate_.Close(deadline);
  if (options_.listen) std::this_thread::sleep_for(kReadingTime - since_large_reply);
  if (server_)
    server_->Shutdown(std::max(deadline, std::chrono::system_clock::now() + kReadingTime));
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  SendLibraryLogsToDebug();
  ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::At(options.store));
  std::unique_ptr<Server> server(new Server(options, std::move(store)));
  RETURN_IF_ERROR(server->Listen());
  if (std::optional<Address>& address = server->options_.metrics) {
    ASSIGN_OR_RETURN(address->port, server->metrics_.Expose(address->ToString()));
  }
  return server;
}

absl::Status Server::Listen() {
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  for (const auto& service : services_) builder.RegisterService(service.get());
  builder.RegisterService(health_.get());
  // Without this, two servers would share a port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // gRPC would widen every stream's window to megabytes, and fill it for a stream that we are not
  // reading. A message that we do read still comes whole, after one more round trip.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kTransportBytes));
  // gRPC inflates a compressed message whole before it checks the size, a thousandfold at worst.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  const std::string address = options_.listen ? options_.listen->ToString() : "";
  if (options_.listen) {
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &options_.listen->port);
  }
  server_ = builder.BuildAndStart();
  if (server_) return absl::OkStatus();
  return absl::UnavailableError(
      Format("cannot listen on %s; is the port in use? --listen chooses another", address));
}

void Server::FollowStore() {
  const absl::Status status = registry_.stored().Follow();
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
    threads_.push_back(Periodically(kFollowPause, [this] { FollowStore(); }));
    threads_.push_back(
        Periodically(kSweepPause, [this] { SweepBlobs(store_->database).IgnoreError(); }));
  }
  gate_.Open();
  health_->SetServing();
}

void Server::AddWorker(const WorkerOptions& options) {
  threads_.push_back(StartWorker(*store_, registry_, metrics_, options));
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return server_->InProcessChannel(grpc::ChannelArguments());
}

}  // namespace furrow
