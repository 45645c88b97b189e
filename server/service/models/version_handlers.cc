#include "server/service/models/version_handlers.h"

#include "engine/model/artifact_file.h"
#include "server/registry/promotion.h"
#include "server/service/messages/fields.h"
#include "server/service/models/model_handlers.h"

namespace furrow {
namespace {

absl::StatusOr<AliasRequest> ToAliasRequest(const ServiceContext& service, const Call& call,
                                            const std::string& name, const std::string& alias) {
  AliasRequest request{name, alias.empty() ? std::string(kDefaultAlias) : alias, call.Actor()};
  RETURN_IF_ERROR(service.registry.CheckWritable(name, call.owner()));
  RETURN_IF_ERROR(CheckAlias(request.alias));
  return request;
}

void DescribeMove(const AliasMove& move, v1::AliasMove* message) {
  message->set_name(move.name);
  message->set_alias(move.alias);
  message->set_version(move.to);
  message->set_previous_version(move.from);
  message->set_note(move.note);
}

absl::StatusOr<uint32_t> StoreFile(Store& store, const Call& call, const v1::ImportHeader& header,
                                   std::string_view file) {
  ASSIGN_OR_RETURN(Ticket turn, call.TakeTurn(call.admission->upload_parsing, 0));
  absl::StatusOr<Version> version = NewVersion(header.name(), file);
  turn = {};
  if (!version.ok()) {
    // DATA_LOSS would blame the service, which has lost nothing.
    const bool damaged = absl::IsDataLoss(version.status());
    return absl::Status(damaged ? absl::StatusCode::kInvalidArgument : version.status().code(),
                        Format("the file was refused: %s", version.status().message()));
  }
  version->record.request_id = header.request_id();
  version->record.creator = call.Actor();
  ASSIGN_OR_RETURN(const StagedVersion staged, store.versions.Stage(version->record, file, ""));
  RETURN_IF_ERROR(call.CheckWanted());
  return store.versions.Import(staged, call.grant->allowance());
}

}  // namespace

absl::Status PromoteModel(ServiceContext& service, Call& call,
                          const v1::PromoteModelRequest& request, v1::AliasMove* response) {
  ASSIGN_OR_RETURN(const ModelRef ref, ParseModelRef(request.model()));
  ASSIGN_OR_RETURN(const AliasRequest asked,
                   ToAliasRequest(service, call, ref.name, request.alias()));
  if (!ref.version && ref.alias == asked.alias) {
    return absl::InvalidArgumentError(Format("say which version to promote, as in %s@2", ref.name));
  }
  ASSIGN_OR_RETURN(const uint32_t number, NumberOf(service.store, ref));
  ASSIGN_OR_RETURN(const AliasMove move,
                   Promote(service.store, service.registry, asked, number, request.force()));
  DescribeMove(move, response);
  return absl::OkStatus();
}

absl::Status RollBackModel(ServiceContext& service, Call& call,
                           const v1::RollBackModelRequest& request, v1::AliasMove* response) {
  ASSIGN_OR_RETURN(const AliasRequest asked,
                   ToAliasRequest(service, call, request.name(), request.alias()));
  ASSIGN_OR_RETURN(const AliasMove move,
                   RollBack(service.store, service.registry, asked, request.from_version()));
  DescribeMove(move, response);
  return absl::OkStatus();
}

absl::Status DeleteAlias(ServiceContext& service, Call& call, const v1::DeleteAliasRequest& request,
                         google::protobuf::Empty* /*response*/) {
  // Left empty by mistake, it would stop the name from serving.
  RETURN_IF_ERROR(CheckAlias(request.alias()));
  RETURN_IF_ERROR(service.registry.CheckWritable(request.name(), call.owner()));
  RETURN_IF_ERROR(service.store.aliases.Remove(request.name(), request.alias(), call.Actor()));
  service.registry.stored().Refresh(request.name()).IgnoreError();
  return absl::OkStatus();
}

absl::Status ImportModel(ServiceContext& service, Call& call, Stream& stream) {
  ASSIGN_OR_RETURN(const auto first, ReadOpening<v1::ImportModelRequest>(stream));
  const v1::ImportHeader& header = first.header();
  RETURN_IF_ERROR(service.registry.CheckWritable(header.name(), call.owner()));
  RETURN_IF_ERROR(CheckId("request_id", header.request_id()));
  const size_t size = header.size_bytes();
  if (size > kMaxArtifactBytes) {
    return absl::InvalidArgumentError(Format("the file is over %d MiB", kMaxArtifactBytes >> 20));
  }
  ASSIGN_OR_RETURN(auto upload, Upload<>::Receive(call, stream, first, {size}));
  ASSIGN_OR_RETURN(const uint32_t number,
                   StoreFile(service.store, call, header, upload.files.front()));
  service.registry.stored().Refresh(header.name()).IgnoreError();
  // Not through the cache, where a bulk import would push out the models in use.
  ASSIGN_OR_RETURN(const VersionPtr version, service.registry.stored().Load(header.name(), number));
  RETURN_IF_ERROR(version->model.status());
  ASSIGN_OR_RETURN(const Aliases aliases, service.store.aliases.Of(header.name()));
  v1::Model reply;
  DescribeVersion(*version, ListingOf(*version, aliases), &reply);
  return stream.Write(reply);
}

absl::Status DeleteModel(ServiceContext& service, Call& call, const v1::DeleteModelRequest& request,
                         google::protobuf::Empty* /*response*/) {
  ASSIGN_OR_RETURN(const ModelRef ref, ParseModelRef(request.model()));
  RETURN_IF_ERROR(service.registry.CheckWritable(ref.name, call.owner()));
  ASSIGN_OR_RETURN(const uint32_t number, NumberOf(service.store, ref));
  RETURN_IF_ERROR(service.store.versions.Delete(ref.name, number, call.Actor()));
  service.registry.stored().Refresh(ref.name).IgnoreError();
  return absl::OkStatus();
}

}  // namespace furrow
