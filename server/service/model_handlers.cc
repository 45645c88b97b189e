#include "server/service/model_handlers.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"
#include "server/registry/model_ref.h"
#include "server/service/model_description.h"

namespace furrow {
namespace {

constexpr int kDefaultPageSize = 100;
constexpr int kMaxPageSize = 1000;

void Identify(const Registry& registry, const Version& version, v1::Model* message) {
  message->set_name(version.name);
  message->set_version(version.number);
  message->set_source(version.source == Source::kBuiltin ? "built-in" : "mounted");
  if (registry.IsDefault(version)) message->add_aliases(std::string(kDefaultAlias));
  if (!version.model.ok()) {
    message->set_load_error(std::string(version.model.status().message()));
    return;
  }
  message->set_task(std::string((*version.model)->task().name));
  message->set_description((*version.model)->summary().about().description());
}

}  // namespace

absl::Status ListModels(const Registry& registry, Call& /*call*/,
                        const v1::ListModelsRequest& request, v1::ListModelsResponse* response) {
  if (request.page_size() < 0) return absl::InvalidArgumentError("page_size is negative");
  const size_t size =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize);
  // The token is the last version of the page before.
  ModelRef after{.version = 0};
  if (!request.page_token().empty()) {
    after = ParseModelRef(request.page_token()).value_or(ModelRef());
    if (!after.version)
      return absl::InvalidArgumentError("page_token is not one that a reply gave");
  }
  auto versions = registry.List(after.name, *after.version, size + 1);
  if (versions.size() > size) {
    versions.pop_back();
    response->set_next_page_token(Format("%s@%d", versions.back()->name, versions.back()->number));
  }
  for (const auto& version : versions) Identify(registry, *version, response->add_models());
  return absl::OkStatus();
}

absl::Status GetModel(const Registry& registry, Call& call, const v1::GetModelRequest& request,
                      v1::Model* response) {
  ASSIGN_OR_RETURN(call.record.model, registry.Resolve(request.model()));
  Identify(registry, *call.record.model, response);
  DescribeModel(**call.record.model->model, response);
  return absl::OkStatus();
}

}  // namespace furrow
