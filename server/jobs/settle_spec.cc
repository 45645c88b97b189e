#include "server/jobs/settle_spec.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/about.h"
#include "engine/study/study.h"
#include "furrow/artifact/artifact.pb.h"
#include "server/datasets/append.h"
#include "server/jobs/spec.h"

namespace furrow {
namespace {

absl::Status CheckMayEmbed(const Registry& registry, std::string_view owner, const Version& start) {
  if (start.source == Source::kMounted) {
    return absl::FailedPreconditionError(
        Format("training cannot start from %s, which is mounted: a job may run on any worker, and "
               "reads only the store. Import it under another name",
               start.name));
  }
  if (registry.IsSharedWith(owner, start.name) &&
      HoldsTrainingRows((*start.model)->summary().about())) {
    return absl::PermissionDeniedError(
        Format("training cannot start from %s@%d: its learner keeps training rows, which the new "
               "model's file would show",
               start.name, start.number));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::TrainingSpec> SettleSpec(const Registry& registry, std::string_view owner,
                                            const DatasetRecord& dataset, v1::TrainingSpec spec) {
  ASSIGN_OR_RETURN(Table columns, SampleOf(dataset));
  columns.Resize(0);
  const TrainingSpec asked = ToEngineSpec(dataset.task, spec);
  ASSIGN_OR_RETURN(const std::optional<StudySpec> study, ToStudySpec(spec));
  RETURN_IF_ERROR(study ? CheckStudy(asked, *study, columns) : CheckSpec(asked, columns));
  if (asked.start_from.empty()) return spec;

  ASSIGN_OR_RETURN(const Recipe recipe, MakeRecipe(asked, columns));
  ASSIGN_OR_RETURN(const VersionPtr start, registry.Resolve(asked.start_from, owner));
  if (!asked.StartsFromBuiltin()) RETURN_IF_ERROR(CheckStart(recipe, **start->model));
  RETURN_IF_ERROR(CheckMayEmbed(registry, owner, *start));
  spec.set_start_from(Format("%s@%d", start->name, start->number));
  return spec;
}

}  // namespace furrow
