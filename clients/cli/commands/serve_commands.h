#pragma once

#include "clients/cli/commands/commands.h"
#include "server/access/access_options.h"
#include "server/service/gate/service_limits.h"
#include "server/telemetry/log_options.h"

namespace furrow {

// The commands of whoever runs the service, with their flags.

struct ServeFlags {
  std::string listen = "127.0.0.1:50051";
  std::string http;  // empty for the default
  std::vector<std::string> http_hosts;
  std::string metrics = "127.0.0.1:9464";
  std::vector<std::string> metrics_models;
  std::string log_level = "info";
  std::optional<LogFormat> log_format;
  std::optional<size_t> model_cache_mib;
  std::string shared_owner;
  int keep_history_days = 0;
  size_t workers = 1;
  int drain_seconds = 3;
  int max_connection_age_seconds = kDefaultConnectionAgeSeconds;

  JobLimits limits;
  LogOptions logs;
  AccessOptions access;
  ServiceLimits service_limits;
};

struct TokenFlags {
  std::string file;
  std::string name;
  std::vector<std::string> scopes;
  std::string owner;
  std::optional<size_t> max_stored_mib;
  std::string expires;  // as --expires takes it; empty for never
};

// Returns after SIGTERM or SIGINT, once the running calls have finished.
absl::Status RunServe(const ServeFlags& flags, const ServiceFlags& service);
absl::Status RunHealth(const std::string& metrics);

absl::Status RunTokenNew(const TokenFlags& flags);
absl::Status RunTokenList(const TokenFlags& flags);
absl::Status RunTokenRevoke(const TokenFlags& flags);

}  // namespace furrow
