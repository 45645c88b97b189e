#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "clients/cli/commands/serve_commands.h"
#include "clients/cli/remote/connection.h"
#include "clients/web/web_files.h"
#include "engine/data/text.h"
#include "server/http/port/metrics_port.h"
#include "server/logging/log_queue.h"
#include "server/threads/call_buffers.h"

namespace furrow {
namespace {

// For a reader of the log that has stalled, which must not hold up a start or a stop.
constexpr std::chrono::seconds kLogPatience(2);

absl::StatusOr<ServerOptions> ToOptions(const ServeFlags& flags, const ServiceFlags& service) {
  ServerOptions options{.listed_models = flags.metrics_models,
                        .store = StoreLocation(service),
                        .shared_owner = flags.shared_owner,
                        .keep_history_days = flags.keep_history_days,
                        .model_cache_mib = flags.model_cache_mib.value_or(kDefaultCacheMib),
                        .logs = flags.logs,
                        .access = flags.access,
                        .limits = flags.service_limits,
                        // So many programs use port 8080 that it should not stop a start.
                        .http_options = {.hosts = flags.http_hosts,
                                         .pages = WebFiles(),
                                         .may_move = flags.http.empty()},
                        .max_connection_age_seconds = flags.max_connection_age_seconds};
  for (const std::string& name : flags.metrics_models) RETURN_IF_ERROR(CheckModelName(name));
  if (!flags.shared_owner.empty()) RETURN_IF_ERROR(CheckNamePart("an owner", flags.shared_owner));
  ASSIGN_OR_RETURN(options.listen, ParseAddress("--listen", flags.listen));
  if (flags.http != "off") {
    ASSIGN_OR_RETURN(options.http,
                     ParseAddress("--http", flags.http.empty() ? "127.0.0.1:8080" : flags.http));
  }
  if (flags.metrics != "off") {
    ASSIGN_OR_RETURN(options.metrics, ParseAddress("--metrics", flags.metrics));
  }
  return options;
}

// Threads inherit the mask, so this must come before any starts. The signals then wait for sigwait.
sigset_t HoldStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A reader of the log that goes away must not take the service with it.
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

// A wrong store should stop the start, not the first upload. But a service that only predicts has
// no use for the default one, and may have no folder to make it in.
absl::Status OpenStore(const ServiceFlags& service, sql::Database& database) {
  if (!service.store.empty() || database.backend().exists()) RETURN_IF_ERROR(database.Prepare());
  if (!StoreLocation(service).empty()) spdlog::info("store at {}", database.backend().description);
  return absl::OkStatus();
}

// Each connection takes a descriptor, and the usual soft limit of 1,024 is less than a fleet's.
void RaiseFileLimit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

const char* TokenKinds(const AccessOptions& access) {
  if (access.jwks.empty()) return access.tokens.empty() ? "no tokens" : "tokens";
  return access.tokens.empty() ? "signed tokens" : "tokens, from a file or signed";
}

void LogPorts(const ServerOptions& options) {
  const AccessOptions& access = options.access;
  const char* tls = access.tls_client_ca.empty() ? "TLS" : "mutual TLS";
  spdlog::info("gRPC on {} with {} and {}", options.listen->ToString(),
               access.tls_cert.empty() ? "no TLS" : tls, TokenKinds(access));
  if (options.http) {
    spdlog::info("HTTP on {}://{} with the console", access.tls_cert.empty() ? "http" : "https",
                 options.http->ToString());
  }
  if (options.metrics)
    spdlog::info("metrics on http://{}/metrics with /healthz and /readyz",
                 options.metrics->ToString());
}

// For a first try. A service with credentials has an operator, who wants only the log.
void PrintFirstCall(const ServerOptions& options) {
  if (!options.listen->IsLoopback() || !options.access.tls_cert.empty() ||
      !options.access.tokens.empty() || !options.access.jwks.empty())
    return;
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  std::cout << Format("\nFurrow is serving on %s.", options.listen->ToString());
  if (options.http) std::cout << Format(" Its console is at http://%s/", options.http->ToString());
  std::cout << Format(
      "\nIn another terminal, try:\n\n"
      "  '%s' predict fuel --server '%s' \\\n"
      "    --set operation=plowing --set rated_power_kw=140 \\\n"
      "    --set area_ha=12 --set width_m=2 --set speed_km_per_h=7.5\n",
      program.string(), options.listen->ToString());
  std::cout << std::endl;  // NOLINT(performance-avoid-endl): a pipe must get it now
  std::cout.clear();
}

// Balancers take a moment to hear that a replica is going, and send it calls meanwhile. Nobody
// balances over one that is stopped from the keyboard, and a second signal ends the wait too.
void AwaitStop(const sigset_t& signals, int drain_seconds, Server& server) {
  int signal = 0;
  sigwait(&signals, &signal);
  server.GoUnready();
  spdlog::info("draining after {}", signal == SIGTERM ? "SIGTERM" : "SIGINT");
  const timespec wait{.tv_sec = signal == SIGTERM ? drain_seconds : 0};
  sigtimedwait(&signals, nullptr, &wait);
}

}  // namespace

absl::Status RunServe(const ServeFlags& flags, const ServiceFlags& service) {
  const sigset_t stop_signals = HoldStopSignals();
  const bool watched = isatty(STDERR_FILENO) != 0;
  StartLogging(flags.log_format.value_or(watched ? LogFormat::kText : LogFormat::kJson),
               flags.log_level);
  const absl::Cleanup flush_log = [] { LogQueue::Get().Flush(kLogPatience); };
  RaiseFileLimit();
  KeepCallBuffers();

  ASSIGN_OR_RETURN(const ServerOptions options, ToOptions(flags, service));
  ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(options));
  LogPorts(server->options());
  RETURN_IF_ERROR(OpenStore(service, server->store().database));
  RETURN_IF_ERROR(AddFixedModels(service, server->registry()));
  malloc_trim(0);  // what loading them took
  server->Open();
  for (size_t worker = 0; worker < flags.workers; ++worker) {
    server->AddWorker({.limits = flags.limits, .workers = flags.workers});
  }
  if (flags.workers > 0) server->AddFleetWorker(flags.limits.lease_seconds, /*spare=*/true);
  spdlog::info("ready");
  // Standard output may be the log's pipe or terminal.
  if (LogQueue::Get().Flush(kLogPatience)) PrintFirstCall(server->options());

  AwaitStop(stop_signals, flags.drain_seconds, *server);
  server.reset();
  spdlog::info("stopped");
  return absl::OkStatus();
}

absl::Status RunHealth(const std::string& metrics) {
  ASSIGN_OR_RETURN(const Address address, ParseAddress("--metrics", metrics));
  RETURN_IF_ERROR(AskIfReady(address));
  std::cout << "ready\n";
  return absl::OkStatus();
}

}  // namespace furrow
