#include "server/service/models/model_handlers.h"

#include "engine/study/learning_curve.h"
#include "furrow/server/store.pb.h"
#include "server/service/messages/fields.h"
#include "server/service/messages/model_description.h"

namespace furrow {
namespace {

void Identify(const Listing& listing, v1::Model* message) {
  const VersionRecord& record = listing.record;
  message->set_name(record.name);
  message->set_version(record.number);
  message->mutable_aliases()->Assign(listing.aliases.begin(), listing.aliases.end());
  message->set_load_error(listing.load_error);
  message->set_task(record.task);
  message->set_description(record.description);
  if (listing.source != Source::kStored) {
    message->set_source(listing.source == Source::kBuiltin ? "built-in" : "mounted");
    return;
  }
  message->set_source("stored");
  message->set_job(record.job_id);
  message->set_creator(record.creator);
  *message->mutable_create_time() = ToTimestamp(record.create_ms);
}

// What is left out tells of the shared owner's people and rows, and not of the model.
void HideOrigin(v1::Model* message) {
  message->clear_job();
  message->clear_creator();
  if (message->has_evaluation()) message->mutable_evaluation()->clear_notes();
}

// A report, and a file too, may hold training rows and the names of machines.
absl::StatusOr<VersionPtr> ResolveUnshared(ServiceContext& service, Call& call,
                                           const std::string& ref, std::string_view what) {
  ASSIGN_OR_RETURN(VersionPtr version, service.models.Resolve(ref, call));
  if (!service.registry.IsSharedWith(call.owner(), version->name)) return version;
  return absl::PermissionDeniedError(
      Format("model %s is shared for use, and its %s is for its owner alone", version->name, what));
}

void DescribeChange(const Change& change, v1::Change* message) {
  *message->mutable_create_time() = ToTimestamp(change.time_ms);
  message->set_actor(change.actor);
  message->set_action(change.action);
  message->set_name(change.name);
  message->set_version(change.number);
  message->set_alias(change.alias);
  message->set_previous_version(change.previous_number);
  message->set_note(change.note);
}

}  // namespace

void DescribeVersion(const Version& version, const Listing& listing, v1::Model* message) {
  Identify(listing, message);
  DescribeModel(**version.model, message);
  stored::AgainstServing against;
  if (!against.ParseFromString(version.record.against_serving)) return;
  message->set_compared_version(against.serving_version());
  for (const artifact::Comparison& comparison : against.comparisons()) {
    DescribeComparison(comparison, message->mutable_evaluation()->add_comparisons());
  }
}

absl::Status ListModels(ServiceContext& service, Call& call, const v1::ListModelsRequest& request,
                        v1::ListModelsResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  ModelRef after{.version = 0};
  if (!request.page_token().empty()) {
    after = ParseModelRef(request.page_token()).value_or(ModelRef());
    if (!after.version) return BadPageToken();
  }
  ASSIGN_OR_RETURN(std::vector<Listing> page,
                   service.registry.List(after.name, *after.version, size + 1, call.owner()));
  response->set_next_page_token(EndPage(page, size, [](const Listing& last) {
    return Format("%s@%d", last.record.name, last.record.number);
  }));
  for (const Listing& listing : page) {
    v1::Model* message = response->add_models();
    Identify(listing, message);
    if (service.registry.IsSharedWith(call.owner(), message->name())) HideOrigin(message);
  }
  return absl::OkStatus();
}

absl::Status GetModel(ServiceContext& service, Call& call, const v1::GetModelRequest& request,
                      v1::Model* response) {
  ASSIGN_OR_RETURN(call.record.model, service.models.Resolve(request.model(), call));
  const Version& version = *call.record.model;
  DescribeVersion(version, service.registry.Describe(version), response);
  if (service.registry.IsSharedWith(call.owner(), version.name)) HideOrigin(response);
  return absl::OkStatus();
}

absl::Status GetReport(ServiceContext& service, Call& call, const v1::GetReportRequest& request,
                       v1::Report* response) {
  ASSIGN_OR_RETURN(call.record.model, ResolveUnshared(service, call, request.model(), "report"));
  const Version& version = *call.record.model;
  if (version.record.report_blob.empty()) {
    return absl::FailedPreconditionError(
        Format("%s@%d has no report, which only a job of release 0.4 or later writes; its own "
               "description has its scores",
               version.name, version.number));
  }
  ASSIGN_OR_RETURN(const std::string bytes, service.store.versions.ReadReport(version.record));
  if (!response->ParseFromString(bytes)) return absl::DataLossError("the report is damaged");
  // Releases before 0.6 stored a curve for every fit.
  RETURN_IF_ERROR(version.model.status());
  KeepOnlyTrueCurve((*version.model)->task(), response);
  return absl::OkStatus();
}

absl::Status ExportModel(ServiceContext& service, Call& call, const v1::ExportModelRequest& request,
                         Stream& stream) {
  ASSIGN_OR_RETURN(call.record.model, ResolveUnshared(service, call, request.model(), "file"));
  ASSIGN_OR_RETURN(const std::string file, call.record.model->read_file());
  return WriteChunks(stream, file);
}

absl::Status ListChanges(ServiceContext& service, Call& call, const v1::ListChangesRequest& request,
                         v1::ListChangesResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int64_t before, NumberBefore(request.page_token()));
  if (!request.name().empty()) RETURN_IF_ERROR(CheckModelName(request.name(), call.owner()));
  ASSIGN_OR_RETURN(std::vector<Change> page,
                   service.store.changes.List(request.name(), before, size + 1, call.owner()));
  response->set_next_page_token(
      EndPage(page, size, [](const Change& last) { return std::to_string(last.id); }));
  for (const Change& change : page) DescribeChange(change, response->add_changes());
  return absl::OkStatus();
}

}  // namespace furrow
