#include "engine/tasks/task.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/tasks/fuel/fuel.h"
#include "engine/tasks/soil_properties/soil_properties.h"
#include "engine/tasks/soil_temperature/soil_temperature.h"
#include "engine/tasks/table/table_task.h"
#include "engine/tasks/traction/traction.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// A task's first entry is the feature set that new models get.
constexpr const Task* kTasks[] = {&kTractionTask,        &kFuelTask,           &kFuelAsabeTask,
                                  &kSoilTemperatureTask, &kSoilPropertiesTask, &kTableTask};

absl::StatusOr<Stage> FitStage(const Fitting& fitting, std::string_view name,
                               const TrainingSet& set, const Learner& learner) {
  artifact::Stage* stage = fitting.parameters->add_stages();
  stage->set_name(std::string(name));
  RETURN_IF_ERROR(learner.Fit(set, fitting.control, stage));
  return Stage::Load(*stage);
}

}  // namespace

bool Fitting::Learns(const Quantity& target) const {
  return learner != nullptr && std::ranges::count(targets, target.name) > 0;
}

Fitting Fitting::Part(size_t index, size_t count) const {
  Fitting part = *this;
  part.control.progress = [whole = control, index, count](double fraction) {
    return whole.Report((index + fraction) / count).ok();
  };
  return part;
}

void Fitting::AddInput(const ColumnRange& range) const { range.Store(parameters->add_inputs()); }
void Fitting::AddTarget(const ColumnRange& range) const { range.Store(parameters->add_targets()); }

void Fitting::AddDerived(const ColumnRange& range) const { range.Store(parameters->add_derived()); }

void Fitting::AddInput(const Quantity& quantity) const {
  const Column* column = rows.fields.Find(quantity.name);
  if (column == nullptr) column = rows.days.Find(quantity.name);
  if (column == nullptr) return;
  if (const ColumnRange range = ColumnRange::Of(*column); !range.empty()) AddInput(range);
}

absl::StatusOr<Stage> Fitting::AddStage(std::string_view name, const TrainingSet& set) const {
  return FitStage(*this, name, set, *learner);
}

absl::StatusOr<Stage> Fitting::AddStage(std::string_view name, const TrainingSet& set,
                                        const LearnerChoice& choice) const {
  ASSIGN_OR_RETURN(const std::unique_ptr<Learner> chosen, MakeLearner(choice));
  Fitting quick = *this;
  quick.control.progress = [this](double /*fraction*/) { return control.Report(0).ok(); };
  return FitStage(quick, name, set, *chosen);
}

std::vector<const Quantity*> Task::TrainingFields() const {
  std::vector<const Quantity*> fields(inputs.fields.begin(), inputs.fields.end());
  for (const Quantity* target : targets) {
    if (inputs.Find(target->name) == nullptr) fields.push_back(target);
  }
  return fields;
}

absl::StatusOr<const Task*> FindTask(std::string_view name, std::string_view feature_set) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> feature_sets;
  for (const Task* task : kTasks) {
    if (names.empty() || names.back() != task->name) names.push_back(task->name);
    if (task->name != name) continue;
    if (feature_set.empty() || task->feature_set == feature_set) return task;
    feature_sets.push_back(task->feature_set);
  }
  if (feature_sets.empty()) {
    return absl::InvalidArgumentError(
        Format("there is no task %s; expected one of %s", Quoted(name), Listed(names)));
  }
  return absl::InvalidArgumentError(Format("this release has no feature set %s; it has %s",
                                           Quoted(feature_set), Listed(feature_sets)));
}

}  // namespace furrow
