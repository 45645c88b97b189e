#include "clients/cli/remote/connection.h"

#include <pwd.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "absl/strings/ascii.h"
#include "clients/cli/remote/remote.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/grpc/transport.h"
#include "server/registry/sources.h"

namespace furrow {
namespace {

// The name under which a model file is served.
constexpr char kFileModel[] = "local";

void LogOnlyProblems() {
  auto logger =
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("warning: %v");
  logger->set_level(spdlog::level::warn);
  spdlog::set_default_logger(std::move(logger));
}

absl::Status AddModelFile(const std::string& path, Registry& registry) {
  Version version = MountedVersion(kFileModel, 1, path);
  if (version.model.ok()) return registry.Add(std::move(version));
  const absl::Status& reason = version.model.status();
  return {reason.code(), Format("%s was refused: %s", path, reason.message())};
}

absl::Status NoFilesForAServer() {
  return absl::InvalidArgumentError(
      "a running service cannot see this machine's model files; drop --server, or give the "
      "folder to its own --models");
}

// A header holds only ASCII.
std::string LoginName() {
  const passwd* user = getpwuid(geteuid());
  std::string name = user == nullptr ? "" : user->pw_name;
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isgraph), '_');
  return name;
}

}  // namespace

std::string StoreLocation(const ServiceFlags& flags) {
  return flags.store.empty() ? Store::DefaultLocation() : flags.store;
}

absl::Status AddFixedModels(const ServiceFlags& flags, Registry& registry) {
  RETURN_IF_ERROR(AddBuiltins(registry));
  return flags.models.empty() ? absl::OkStatus() : AddFolder(flags.models, registry);
}

absl::StatusOr<Connection> Connection::InProcess(
    const std::string& store, const std::function<absl::Status(Registry&)>& fill) {
  LogOnlyProblems();
  Connection connection;
  ASSIGN_OR_RETURN(connection.server_, Server::Start({.store = store}));
  RETURN_IF_ERROR(fill(connection.server_->registry()));
  connection.server_->Open();
  connection.channel_ = connection.server_->InProcessChannel();
  return connection;
}

absl::StatusOr<Connection> Connection::Open(const ServiceFlags& flags) {
  if (flags.server.empty()) {
    return InProcess(StoreLocation(flags), std::bind_front(AddFixedModels, flags));
  }
  if (!flags.models.empty()) return NoFilesForAServer();
  SendLibraryLogsToDebug();
  Connection connection;
  connection.address_ = flags.server;
  ASSIGN_OR_RETURN(connection.token_, TokenSource::Of(flags));
  ASSIGN_OR_RETURN(connection.channel_, RemoteChannel(flags));
  return connection;
}

absl::StatusOr<Connection> Connection::Open(const ServiceFlags& flags, std::string& ref) {
  if (!ref.ends_with(kArtifactExtension)) return Open(flags);
  if (!flags.server.empty()) return NoFilesForAServer();
  return InProcess(/*store=*/"", std::bind_front(AddModelFile, std::exchange(ref, kFileModel)));
}

absl::StatusOr<Connection> Connection::OpenForBuiltin(const ServiceFlags& flags, const Task& task) {
  if (!flags.server.empty() || !flags.models.empty()) return Open(flags);
  return InProcess(StoreLocation(flags), std::bind_front(AddBuiltin, task.name));
}

absl::StatusOr<v1::Model> Connection::GetModel(const std::string& ref) const {
  v1::GetModelRequest request;
  request.set_model(ref);
  v1::Model model;
  RETURN_IF_ERROR(Call(&ModelStub::GetModel, request, &model));
  return model;
}

absl::StatusOr<v1::Report> Connection::GetReport(const std::string& ref) const {
  v1::GetReportRequest request;
  request.set_model(ref);
  v1::Report report;
  RETURN_IF_ERROR(Call(&ModelStub::GetReport, request, &report));
  return report;
}

std::unique_ptr<grpc::ClientContext> Connection::NewContext() const {
  static const std::string login_name = LoginName();
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata(kActorHeader, login_name);
  const std::string token = token_ == nullptr ? "" : token_->Latest();
  if (!token.empty()) context->AddMetadata(kAuthorizationHeader, "Bearer " + token);
  return context;
}

absl::StatusOr<v1::Model> ModelOfTask(const Connection& connection, const Task& task,
                                      const std::string& ref) {
  if (ref.empty() && task.targets.empty())
    return absl::InvalidArgumentError("the task table needs --model");
  ASSIGN_OR_RETURN(v1::Model model,
                   connection.GetModel(ref.empty() ? std::string(task.name) : ref));
  if (model.task() == task.name) return model;
  return absl::InvalidArgumentError(
      Format("that model predicts %s, not %s", model.task(), task.name));
}

absl::Status Connection::ToStatus(const grpc::Status& status) const {
  if (status.error_code() == grpc::UNAVAILABLE && server_ == nullptr &&
      channel_->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_READY) {
    // gRPC reports only the last address that it tried, so its words cannot rule TLS out.
    return absl::UnavailableError(
        Format("no service answers at %s (%s). If one runs there, check --server-ca if it has TLS, "
               "--client-cert if that is mutual, and --plaintext if it has none",
               address_, status.error_message()));
  }
  if (status.error_code() == grpc::UNAUTHENTICATED && token_ != nullptr &&
      token_->Latest().empty()) {
    return absl::UnauthenticatedError(
        "the service needs a token; give it in FURROW_TOKEN, or with --token-file");
  }
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// A stream that has outlived its token is opened again like one whose replica stopped.
absl::Status Connection::EndOfStream(const grpc::Status& status, bool answered) const {
  if (answered && status.error_code() == grpc::UNAUTHENTICATED && has_renewable_token()) {
    return absl::UnavailableError(status.error_message());
  }
  return ToStatus(status);
}

}  // namespace furrow
