#include "clients/cli/main/operator_commands.h"

#include "engine/data/status_macros.h"
#include "engine/logs/token/job_stream.h"

namespace furrow {
namespace {

// An empty value, as from a variable that a script forgot to set, must not switch a guard off.
const CLI::Validator kNotEmpty(
    [](const std::string& value) { return value.empty() ? "is empty" : ""; }, "");

// CLI11 takes an empty variable for one that is not set.
absl::Status CheckNoGuardIsEmpty(const AccessOptions& access) {
  for (const auto& [variable, path] : {std::pair("FURROW_TOKENS", access.tokens),
                                       {"FURROW_JWKS", access.jwks},
                                       {"FURROW_TLS_CERT", access.tls_cert},
                                       {"FURROW_TLS_CLIENT_CA", access.tls_client_ca}}) {
    if (path.empty() && std::getenv(variable) != nullptr) {
      return absl::InvalidArgumentError(std::string(variable) +
                                        " is empty; name a file, or unset it");
    }
  }
  return absl::OkStatus();
}

}  // namespace

void OperatorCommands::AddTo(CLI::App& app, Action& chosen) {
  const auto run = [this]() -> absl::Status {
    RETURN_IF_ERROR(CheckNoGuardIsEmpty(serve_.access));
    return RunServe(serve_, service_);
  };
  CLI::App& serve = AddCommand(app, "serve", "Run the service", run, chosen);
  AddServeFlags(serve);
  serve.option_defaults()->group("Access");
  AddAccessFlags(serve);
  AddSignOnFlags(serve);
  serve.option_defaults()->group("Limits");
  AddLimitFlags(serve);
  serve.option_defaults()->group("Training jobs and machine logs");
  AddWorkFlags(serve);
  CLI::App& health = AddCommand(
      app, "health", "Succeed if a service is ready", [this] { return RunHealth(serve_.metrics); },
      chosen);
  AddSetting(health, "--metrics", serve_.metrics, "HOST:PORT", "Its metrics port")
      ->capture_default_str();
  AddTokens(*app.add_subcommand("token", "Make and revoke callers' tokens"), chosen);
}

void OperatorCommands::AddServeFlags(CLI::App& command) {
  AddSetting(command, "--listen", serve_.listen, "HOST:PORT", "For gRPC")->capture_default_str();
  AddSetting(command, "--http", serve_.http, "HOST:PORT",
             "For JSON and the console, or off; default: 127.0.0.1:8080, or else a free port");
  AddSetting(command, "--http-hosts", serve_.http_hosts, "NAME,...",
             "Names that callers reach it by without TLS, or through a proxy")
      ->allow_extra_args(false)
      ->delimiter(',');
  AddSetting(command, "--metrics", serve_.metrics, "HOST:PORT",
             "For /metrics, /healthz and /readyz, or off")
      ->capture_default_str();
  AddSources(command, service_);
  AddSetting(command, "--metrics-models", serve_.metrics_models, "NAME,...",
             "Mounted and stored models that metrics may name; the rest count as custom")
      ->allow_extra_args(false)
      ->delimiter(',');
  AddCount(command, "--model-cache-mib", serve_.model_cache_mib, 1, 1 << 24,
           "Memory for stored models; default: 512");
  AddSetting(command, "--log-level", serve_.log_level, "LEVEL", "debug logs every call")
      ->check(CLI::IsMember({"debug", "info", "warn", "error"}))
      ->capture_default_str();
  AddLogFormat(command, serve_.log_format);
  AddCount(command, "--drain-seconds", serve_.drain_seconds, 0, 3600,
           "How long to serve on, unready, after SIGTERM")
      ->capture_default_str();
}

void OperatorCommands::AddAccessFlags(CLI::App& command) {
  AccessOptions& access = serve_.access;
  for (CLI::Option* file : {AddSetting(command, "--tls-cert", access.tls_cert, "FILE",
                                       "The certificate and its chain, in PEM"),
                            AddSetting(command, "--tls-key", access.tls_key, "FILE", "Its key"),
                            AddSetting(command, "--tls-client-ca", access.tls_client_ca, "FILE",
                                       "Admit only clients with a certificate from this CA"),
                            AddSetting(command, "--tokens", access.tokens, "FILE",
                                       "Admit only calls with one of these tokens")}) {
    file->check(kNotEmpty);
  }
  command
      .add_flag("--behind-proxy", access.behind_proxy,
                "A mesh or proxy provides TLS and credentials")
      ->envname("FURROW_BEHIND_PROXY");
  AddSetting(command, "--shared-owner", serve_.shared_owner, "OWNER",
             "Every owner may call this one's models, and none may change them")
      ->check(kNotEmpty);
}

void OperatorCommands::AddSignOnFlags(CLI::App& command) {
  AccessOptions& access = serve_.access;
  for (CLI::Option* setting :
       {AddSetting(command, "--jwks", access.jwks, "FILE|URL",
                   "Admit tokens that an identity provider signed with one of these keys"),
        AddSetting(command, "--jwt-issuer", access.jwt_issuer, "TEXT",
                   "What a signed token's iss must be"),
        AddSetting(command, "--jwt-audience", access.jwt_audience, "TEXT",
                   "What its aud must be or include"),
        AddSetting(command, "--jwt-owner-claim", access.jwt_owner_claim, "CLAIM",
                   "The claim that names its owner")
            ->capture_default_str(),
        AddSetting(command, "--jwt-operator-claim", access.jwt_operator_claim, "CLAIM=VALUE",
                   "With this and no owner it is an operator's; default: it is refused")}) {
    setting->check(kNotEmpty);
  }
}

void OperatorCommands::AddLimitFlags(CLI::App& command) {
  ServiceLimits& limits = serve_.service_limits;
  for (CLI::Option* limit :
       {AddCount(command, "--max-calls", limits.calls, 1, 100000,
                 "Predictions in flight, and as many other calls"),
        AddCount(command, "--max-streams", limits.streams, 1, 100000,
                 "Uploads, downloads and watches open"),
        AddCount(command, "--max-log-streams", limits.log_streams, 1, 100000, "Log streams open"),
        AddCount(command, "--max-queued-jobs", limits.queued_jobs, 1, 10000,
                 "Jobs that one owner may have waiting"),
        AddCount(command, "--max-connection-age-seconds", serve_.max_connection_age_seconds, 1,
                 1000000, "After this a client is asked to connect anew")}) {
    limit->capture_default_str();
  }
}

void OperatorCommands::AddWorkFlags(CLI::App& command) {
  AddCount(command, "--workers", serve_.workers, 0, 64, "Jobs to run at once; 0 only serves")
      ->capture_default_str();
  AddJobLimits(command, serve_.limits);
  AddCount(command, "--lease-seconds", serve_.limits.lease_seconds, 1, 3600,
           "How long a worker may be silent before another takes its job")
      ->capture_default_str();
  AddCount(command, "--keep-history-days", serve_.keep_history_days, 0, 36500,
           "How long to keep finished training jobs and models' history; default: 0, forever");
  AddCount(command, "--stream-idle-seconds", serve_.logs.idle_seconds, 1, 86400,
           "How long a log stream may wait for its caller")
      ->capture_default_str();
  AddSetting(command, "--alert-level-pct", serve_.logs.alert_level_pct, "PCT",
             "A logged job outside this interval raises an alert")
      ->check(CLI::Range(logs::kLeastAlertLevelPct, logs::kMostAlertLevelPct).description(""))
      ->capture_default_str();
}

void OperatorCommands::AddTokens(CLI::App& parent, Action& chosen) {
  const auto add = [&](const std::string& name, const std::string& help, auto run) -> CLI::App& {
    CLI::App& command = AddCommand(parent, name, help, [this, run] { return run(token_); }, chosen);
    AddSetting(command, "--tokens", token_.file, "FILE", "The service's file of tokens")
        ->required();
    return command;
  };
  CLI::App& make = add("new", "Add a token to the file, and print its secret", RunTokenNew);
  AddRepeated(make, "--scope", token_.scopes, "SCOPE,...", "predict, ingest, train or admin")
      ->required();
  make.add_option("--owner", token_.owner,
                  "It sees only names that begin with OWNER.; default: all")
      ->type_name("OWNER")
      ->check(kNotEmpty);
  make.add_option("--max-stored-mib", token_.max_stored_mib,
                  "Default: 10240 with an owner, else no limit")
      ->type_name("N")
      ->check(CLI::Range(0, 1 << 30).description(""));
  make.add_option("--expires", token_.expires,
                  "Such as 90d, 12h, 2030-01-31 or 2030-01-31T12:00:00Z; default: never")
      ->type_name("WHEN")
      ->check(kNotEmpty);
  add("list", "List the tokens", RunTokenList);
  for (CLI::App* named : {&make, &add("revoke", "Remove a token from the file", RunTokenRevoke)}) {
    named->add_option("name", token_.name, "The token's name, as logs and history show it")
        ->required();
  }
}

}  // namespace furrow
