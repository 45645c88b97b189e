#include "clients/cli/connection.h"

#include <grpcpp/create_channel.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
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
  const auto model = LoadModelFile(path);
  if (model.ok()) return registry.Add(kFileModel, 1, Source::kMounted, model);
  return {model.status().code(), Format("%s was refused: %s", path, model.status().message())};
}

}  // namespace

absl::StatusOr<Connection> Connection::Open(const ServiceFlags& flags, std::string& ref) {
  LogOnlyProblems();
  const bool is_file = ref.ends_with(kArtifactExtension);
  Connection connection;
  if (!flags.server.empty()) {
    if (is_file || !flags.models.empty()) {
      return absl::InvalidArgumentError(
          "a running service cannot see this machine's model files; drop --server, or give the "
          "folder to its own --models");
    }
    grpc::ChannelArguments arguments;
    // The service listens on loopback, which a proxy from the environment could not reach.
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    connection.address_ = flags.server;
    connection.channel_ =
        grpc::CreateCustomChannel(flags.server, grpc::InsecureChannelCredentials(), arguments);
    return connection;
  }
  ASSIGN_OR_RETURN(connection.server_, Server::Start({}));
  Registry& registry = connection.server_->registry();
  if (is_file) {
    RETURN_IF_ERROR(AddModelFile(std::exchange(ref, kFileModel), registry));
  } else {
    RETURN_IF_ERROR(AddBuiltins(registry));
    if (!flags.models.empty()) RETURN_IF_ERROR(AddFolder(flags.models, registry));
  }
  connection.server_->Open();
  connection.channel_ = connection.server_->InProcessChannel();
  return connection;
}

absl::StatusOr<v1::Model> Connection::GetModel(const std::string& ref) const {
  v1::GetModelRequest request;
  request.set_model(ref);
  v1::Model model;
  RETURN_IF_ERROR(Call(&v1::ModelService::Stub::GetModel, request, &model));
  return model;
}

absl::Status Connection::ToStatus(const grpc::Status& status) const {
  if (status.error_code() == grpc::UNAVAILABLE) {
    return absl::UnavailableError(
        Format("no service answers at %s (%s)", address_, status.error_message()));
  }
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace furrow
