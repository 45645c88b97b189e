#include "clients/cli/io/training_input.h"

#include "clients/cli/io/input.h"
#include "clients/cli/io/output.h"
#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/training_files.h"
#include "server/jobs/spec.h"

namespace furrow {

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
  if (flags.from_scratch) {
    spec.set_from_scratch(true);
    spec.clear_start_from();
  }
  if (!flags.start_from.empty()) {
    spec.set_start_from(flags.start_from);
    spec.clear_from_scratch();
  }
  if (flags.keep_outliers) spec.set_keep_outliers(true);
  if (flags.direct) spec.set_direct(true);
  return spec;
}

absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags) {
  ASSIGN_OR_RETURN(const v1::TrainingSpec message, ReadSpec(flags));
  return PlanTraining(flags, message);
}

absl::StatusOr<TrainingPlan> PlanTraining(const TrainFlags& flags, const v1::TrainingSpec& message,
                                          std::string_view start_file) {
  TrainingSpec spec = ToEngineSpec(flags.task, message);
  ASSIGN_OR_RETURN(const Task* task, FindTask(spec.task, spec.feature_set));
  ReadOptions options = flags.read;
  options.number_columns = spec.targets;
  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadFiles(flags.files));
  ASSIGN_OR_RETURN(FileTable read, ReadTrainingFiles(*task, files, std::move(options)));
  files.clear();
  for (const std::string& note : read.notes) Tell("note", note);
  return TrainingPlan::Make(std::move(spec), std::move(read.table), BuiltinFileOf(task->name),
                            {.file = start_file});
}

}  // namespace furrow
