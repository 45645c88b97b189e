#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "clients/cli/connection.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

absl::StatusOr<ServerOptions> ToOptions(const ServeFlags& flags, const ServiceFlags& service) {
  ServerOptions options{.listed_models = flags.metrics_models,
                        .store = StoreLocation(service),
                        .model_cache_mib = flags.model_cache_mib.value_or(kDefaultCacheMib),
                        .logs = flags.logs};
  for (const std::string& name : flags.metrics_models) RETURN_IF_ERROR(CheckModelName(name));
  ASSIGN_OR_RETURN(options.listen, ParseLoopbackAddress("--listen", flags.listen));
  if (flags.metrics != "off") {
    ASSIGN_OR_RETURN(options.metrics, ParseLoopbackAddress("--metrics", flags.metrics));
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

void PrintFirstCall(const ServerOptions& options) {
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  std::cout << Format(
                   "\nFurrow is serving on %s. In another terminal, try:\n\n"
                   "  '%s' predict fuel --server '%s' \\\n"
                   "    --set operation=plowing --set rated_power_kw=140 \\\n"
                   "    --set area_ha=12 --set width_m=2 --set speed_km_per_h=7.5\n",
                   options.listen->ToString(), program.string(), options.listen->ToString())
            << std::endl;  // NOLINT(performance-avoid-endl): a pipe must get it now
  std::cout.clear();
}

}  // namespace

absl::Status RunServe(const ServeFlags& flags, const ServiceFlags& service) {
  const sigset_t stop_signals = HoldStopSignals();
  spdlog::set_default_logger(spdlog::stderr_color_mt("furrow"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(flags.log_level));

  ASSIGN_OR_RETURN(const ServerOptions options, ToOptions(flags, service));
  ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(options));
  spdlog::info("gRPC on {}", server->options().listen->ToString());
  if (options.metrics)
    spdlog::info("metrics on http://{}/metrics", server->options().metrics->ToString());
  RETURN_IF_ERROR(OpenStore(service, server->store().database));
  RETURN_IF_ERROR(AddFixedModels(service, server->registry()));
  server->Open();
  for (size_t worker = 0; worker < flags.workers; ++worker) {
    server->AddWorker({.limits = flags.limits});
  }
  PrintFirstCall(server->options());

  int signal = 0;
  sigwait(&stop_signals, &signal);
  spdlog::info("draining after {}", signal == SIGTERM ? "SIGTERM" : "SIGINT");
  server.reset();
  spdlog::info("stopped");
  return absl::OkStatus();
}

}  // namespace furrow
