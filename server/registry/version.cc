#include "server/registry/version.h"

#include "engine/data/status_macros.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {

absl::StatusOr<Version> NewVersion(const std::string& name, std::string_view file) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Load(file));
  Version version{.name = name, .source = Source::kStored, .model = model};
  version.record = {name, std::string(model->task().name)};
  // A full page of a list must fit a reply; GetModel has a longer one too.
  constexpr size_t kMostListedBytes = 2000;
  const std::string& description = model->summary().about().description();
  if (description.size() <= kMostListedBytes) version.record.description = description;
  return version;
}

}  // namespace furrow
