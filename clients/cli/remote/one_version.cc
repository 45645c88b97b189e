#include "clients/cli/remote/one_version.h"

#include <set>

#include "engine/data/glossary.h"

namespace furrow {
namespace {

// Each name, and whether the model has it read as words. The vocabulary decides that for its own.
std::set<std::pair<std::string, bool>> ColumnKinds(
    const google::protobuf::RepeatedPtrField<v1::ModelColumn>& columns) {
  std::set<std::pair<std::string, bool>> kinds;
  for (const v1::ModelColumn& column : columns) {
    kinds.emplace(column.name(),
                  !column.categories().empty() && FindDeclared(column.name()) == nullptr);
  }
  return kinds;
}

}  // namespace

absl::StatusOr<bool> OneVersion::Pin(const v1::ModelVersion& answered) {
  if (VersionRef(answered) != VersionRef(model_)) {
    ASSIGN_OR_RETURN(v1::Model other, connection_.GetModel(VersionRef(answered)));
    if (ColumnKinds(other.inputs()) == ColumnKinds(model_.inputs()) &&
        ColumnKinds(other.targets()) == ColumnKinds(model_.targets())) {
      model_ = std::move(other);
    }
  }
  ref_ = VersionRef(model_);
  return ref_ == VersionRef(answered);
}

}  // namespace furrow
