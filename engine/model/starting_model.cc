#include "engine/model/starting_model.h"

#include <algorithm>

#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/tasks/fuel/as_base.h"
#include "engine/tasks/fuel/fuel.h"
#include "engine/tasks/soil_properties/soil_properties.h"
#include "engine/tasks/soil_temperature/soil_temperature.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// An adapted fuel model holds whole rates. The soil's hold one site's departure from their base,
// which says nothing of another site.
std::string WhyNoStart(const Recipe& recipe, const Model& start) {
  const Task& task = start.task();
  if (task.name != recipe.task->name)
    return Format("it predicts %s, not %s", task.name, recipe.task->name);
  if (task.row_kind == RowKind::kFieldPass)
    return "a traction model corrects the equations, and never another model";
  if (start.fitted().superseded()) return "an earlier release trained it; train it again";
  if (&task == &kFuelTask || &task == &kAdaptedFuelTask) {
    if (start.fitted().Input(quantity::kRatedPower) != nullptr) return "";
    return "it was trained without rated_power_kw, so its rates hold for its own machines only";
  }
  if (&task != &kSoilTemperatureTask && &task != &kSoilPropertiesTask) {
    return Format("its feature set is %s, which no other model can correct%s", task.feature_set,
                  task.start == Start::kScratch ? "" : "; train it with from_scratch");
  }
  for (const std::string& depth : recipe.spec.targets) {
    if (task.inputs.series() && start.fitted().Target(depth) == nullptr)
      return Format("it does not predict %s; leave that out of the targets", depth);
  }
  return "";
}

const artifact::Calibration* SameWidthIn(const artifact::Artifact& stored,
                                         const artifact::Calibration& width) {
  const auto found = std::ranges::find_if(stored.calibrations(), [&](const auto& other) {
    return other.target() == width.target() && other.condition() == width.condition();
  });
  return found == stored.calibrations().end() ? nullptr : &*found;
}

// The start's held-out errors are those of its own machines and sites. Until the new model has
// enough of its own, it promises no more than it would have from the built-in.
void WidenToBuiltin(const artifact::Artifact& builtin, artifact::Artifact& start) {
  for (const artifact::Calibration& usual : builtin.calibrations()) {
    const bool answered = std::ranges::count(start.parameters().targets(), usual.target(),
                                             &artifact::ColumnRange::name) > 0;
    if (answered && SameWidthIn(start, usual) == nullptr) *start.add_calibrations() = usual;
  }
  for (artifact::Calibration& width : *start.mutable_calibrations()) {
    const artifact::Calibration* usual = SameWidthIn(builtin, width);
    if (usual == nullptr) continue;
    width.set_half_width(std::max(width.half_width(), usual->half_width()));
    width.set_inherited(width.nominal());
  }
}

}  // namespace

absl::Status CheckStart(const Recipe& recipe, const Model& start) {
  const std::string reason = WhyNoStart(recipe, start);
  if (reason.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("training cannot start from %s: %s", Quoted(recipe.spec.start_from), reason));
}

void ReduceToBase(const artifact::Artifact& builtin, artifact::Artifact& start) {
  start.clear_base();
  WidenToBuiltin(builtin, start);
  if (start.task() == task_name::kFuel) ForgetMachines(*start.mutable_parameters());
}

}  // namespace furrow
