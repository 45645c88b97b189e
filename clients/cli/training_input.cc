#include "clients/cli/training_input.h"

#include "clients/cli/input.h"
#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/v1/training_spec.pb.h"

namespace furrow {
namespace {

// The spec file, with the flags on top.
absl::StatusOr<v1::TrainingSpec> ReadSpec(const TrainFlags& flags) {
  v1::TrainingSpec spec;
  if (!flags.spec.empty()) {
    ASSIGN_OR_RETURN(const NamedBytes file, LoadFile(flags.spec));
    RETURN_IF_ERROR(MergeJson(file, &spec));
  }
  if (!flags.targets.empty())
    spec.mutable_targets()->Assign(flags.targets.begin(), flags.targets.end());
  for (const std::string& name : flags.ignore) spec.add_ignore(name);
  if (!flags.learner.empty() && flags.learner != spec.learner()) {
    // The spec's options were meant for its own learner.
    if (!spec.learner().empty()) spec.clear_options();
    spec.set_learner(flags.learner);
  }
  for (const std::string& option : flags.options) {
    const size_t equals = option.find('=');
    if (equals == std::string::npos) {
      return absl::InvalidArgumentError(
          Format("--option is %s; expected KEY=VALUE", Quoted(option)));
    }
    (*spec.mutable_options())[option.substr(0, equals)] = option.substr(equals + 1);
  }
  if (!flags.group.empty()) spec.set_group(flags.group);
  if (!flags.time.empty()) spec.set_time(flags.time);
  if (!flags.folds.empty()) spec.set_folds(flags.folds);
  if (flags.seed) spec.set_seed(*flags.seed);
  return spec;
}

TrainingSpec ToEngineSpec(const std::string& task, const v1::TrainingSpec& message) {
  TrainingSpec spec{.task = task,
                    .feature_set = message.feature_set(),
                    .targets = {message.targets().begin(), message.targets().end()},
                    .ignore = {message.ignore().begin(), message.ignore().end()},
                    .from_scratch = message.from_scratch(),
                    .group = message.group(),
                    .time = message.time(),
                    .folds = message.folds(),
                    .description = message.description(),
                    .limits = {message.limits().begin(), message.limits().end()},
                    .credits = {message.credits().begin(), message.credits().end()},
                    .license = message.license()};
  for (const v1::KeepRange& range : message.keep()) {
    KeepRange& keep = spec.keep.emplace_back(KeepRange{range.column()});
    if (range.has_min()) keep.min = range.min();
    if (range.has_max()) keep.max = range.max();
  }
  if (!message.learner().empty()) spec.learner.name = message.learner();
  for (const auto& [key, value] : message.options()) spec.learner.options[key] = value;
  if (message.has_seed()) spec.seed = message.seed();
  return spec;
}

}  // namespace

absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags) {
  ASSIGN_OR_RETURN(const v1::TrainingSpec message, ReadSpec(flags));
  TrainingSpec spec = ToEngineSpec(flags.task, message);
  ASSIGN_OR_RETURN(const Task* task, FindTask(spec.task, spec.feature_set));

  // Declaring the named columns has the reader parse them, and name the line of a bad cell.
  std::vector<const Quantity*> fields = task->TrainingFields();
  std::vector<Quantity> targets;
  if (task->targets.empty()) {
    for (const std::string& name : spec.targets) targets.push_back({name, Kind::kNumber});
  }
  for (const Quantity& target : targets) fields.push_back(&target);

  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadFiles(flags.files));
  ASSIGN_OR_RETURN(FileTable read, ReadInput(files, {fields, task->inputs.days}, flags.read));
  files.clear();
  return TrainingPlan::Make(std::move(spec), std::move(read.table), BuiltinFileOf(flags.task));
}

}  // namespace furrow
