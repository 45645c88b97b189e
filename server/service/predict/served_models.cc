#include "server/service/predict/served_models.h"

#include "engine/data/status_macros.h"

namespace furrow {

absl::StatusOr<VersionPtr> ServedModels::Resolve(std::string_view ref, Call& call) const {
  ASSIGN_OR_RETURN(VersionPtr version, registry_.ResolveInMemory(ref, call.owner()));
  if (version != nullptr) return version;
  RETURN_IF_ERROR(call.WhileLoadingModel([&]() -> absl::Status {
    ASSIGN_OR_RETURN(version, registry_.Resolve(ref, call.owner()));
    rollouts_.Load(version->name);
    return absl::OkStatus();
  }));
  return version;
}

absl::StatusOr<VersionPtr> ServedModels::ResolveFor(std::string_view task, std::string_view ref,
                                                    Call& call) const {
  ASSIGN_OR_RETURN(VersionPtr version, Resolve(ref.empty() ? task : ref, call));
  RETURN_IF_ERROR(CheckPredicts(*version, task));
  return version;
}

}  // namespace furrow
