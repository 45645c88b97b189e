#include "engine/model/training.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <thread>

#include "absl/strings/match.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "engine/model/evaluation.h"
#include "engine/model/examples.h"

namespace furrow {
namespace {

// A column called `fold` is never an input, and gives the folds unless the spec says otherwise.
void UseFoldColumn(const Table& table, TrainingSpec& spec) {
  for (const Column& column : table.columns()) {
    const std::string& name = column.name;
    const std::string split = spec.group + spec.time + spec.folds;
    if (!absl::EqualsIgnoreCase(name, "fold") || name == split ||
        std::ranges::count(spec.targets, name) + std::ranges::count(spec.ignore, name) > 0) {
      continue;
    }
    if (split.empty()) {
      spec.folds = name;
    } else {
      spec.ignore.push_back(name);
    }
  }
}

}  // namespace

absl::Status CheckSpec(const TrainingSpec& spec, const Table& columns) {
  RETURN_IF_ERROR(FindTask(spec.task, spec.feature_set).status());
  for (const std::string& name : spec.targets) {
    if (columns.Find(name) == nullptr) return NoSuchColumn(columns, "the target", name);
  }
  if (spec.learner.name == "auto" || spec.learner.name == "none") return absl::OkStatus();
  return MakeLearner(spec.learner).status();
}

absl::StatusOr<TrainingPlan> TrainingPlan::Make(TrainingSpec spec, Table table,
                                                std::string_view /*builtin_file*/) {
  TrainingPlan plan;
  ASSIGN_OR_RETURN(plan.task_, FindTask(spec.task, spec.feature_set));
  plan.spec_ = std::move(spec);
  UseFoldColumn(table, plan.spec_);
  const TrainingSpec& chosen = plan.spec_;
  ASSIGN_OR_RETURN(plan.rows_, CheckTrainingRows(*plan.task_, chosen, std::move(table)));
  ASSIGN_OR_RETURN(plan.split_, SplitRows(*plan.task_, chosen, plan.rows_));
  RETURN_IF_ERROR(plan.ChooseLearner());
  for (const std::string& name : {chosen.group, chosen.time, chosen.folds}) {
    if (plan.task_->inputs.Find(name) == nullptr) plan.rows_.table.Remove(name);
  }
  return plan;
}

// The user's options go on top of those that the task uses for the same learner.
absl::Status TrainingPlan::ChooseLearner() {
  LearnerChoice& choice = spec_.learner;
  LearnerChoice usual = task_->default_learner(rows_.table.size());
  if (choice.name == "auto" || choice.name == usual.name) {
    choice.name = usual.name;
    choice.options.merge(usual.options);
  }
  if (choice.name != "none") {
    ASSIGN_OR_RETURN(learner_, MakeLearner(choice));
    return absl::OkStatus();
  }
  if (!task_->has_equations) {
    return absl::InvalidArgumentError(
        Format("%s cannot answer with nothing fitted; choose a learner", task_->feature_set));
  }
  return OptionReader(choice.name, choice.options).Finish();
}

absl::StatusOr<Rows> TrainingPlan::Gather(int fold, bool inside) const {
  const std::vector<const Quantity*> fields = task_->TrainingFields();
  const Schema schema{fields, task_->inputs.days};
  const auto wanted = [&](size_t line) { return (split_.fold_of_line[line] == fold) == inside; };
  std::vector<std::vector<size_t>> lines = LinesOfRows(rows_.table, schema);
  std::erase_if(lines, [&](const auto& row) { return std::ranges::none_of(row, wanted); });
  ASSIGN_OR_RETURN(Rows rows, GatherRows(rows_.table, schema, lines));

  for (const Quantity* target : task_->targets) {
    if (rows.days.Find(target->name) == nullptr) continue;
    const bool chosen = std::ranges::count(rows_.targets, target->name) > 0;
    double* cell = rows.days.Edit<double>(target->name).data();
    for (const std::vector<size_t>& row : lines) {
      for (const size_t line : row) {
        if (!chosen || !wanted(line)) *cell = kAbsent;
        ++cell;
      }
    }
  }
  return rows;
}

artifact::Artifact TrainingPlan::Uncalibrated(const artifact::Parameters& parameters) const {
  artifact::Artifact stored;
  stored.set_task(std::string(task_->name));
  stored.set_feature_set(std::string(task_->feature_set));
  *stored.mutable_parameters() = parameters;
  return stored;
}

absl::StatusOr<FitResult> TrainingPlan::Fit(size_t index,
                                            const std::function<bool(double)>& progress) const {
  // No line is in the fold that the last index names.
  const int fold = static_cast<int>(index);
  FitResult result;
  {
    ASSIGN_OR_RETURN(const Rows rows, Gather(fold, /*inside=*/false));
    RETURN_IF_ERROR(task_->fit(
        {rows, rows_.targets, learner_.get(), {spec_.seed, progress}, &result.parameters}));
  }
  if (fold == split_.folds) return result;
  ASSIGN_OR_RETURN(const auto model, Model::Wire(Uncalibrated(result.parameters)));
  ASSIGN_OR_RETURN(const Rows held_out, Gather(fold, /*inside=*/true));
  model->estimator().Try(held_out, result.trials);
  return result;
}

absl::StatusOr<artifact::Artifact> TrainingPlan::Assemble(
    const artifact::Parameters& parameters, std::span<const Trials* const> trials) const {
  artifact::Artifact stored = Uncalibrated(parameters);
  artifact::About& about = *stored.mutable_about();
  about.set_description(spec_.description);
  about.mutable_limits()->Assign(spec_.limits.begin(), spec_.limits.end());
  about.mutable_credits()->Assign(spec_.credits.begin(), spec_.credits.end());
  about.set_license(spec_.license);
  about.set_learner(spec_.learner.ToString());

  artifact::Evaluation& evaluation = *stored.mutable_evaluation();
  evaluation.set_method(learner_ ? split_.method : "nothing fitted, so every row is unseen");
  evaluation.set_rows(rows_.table.size());
  evaluation.mutable_notes()->Assign(rows_.notes.begin(), rows_.notes.end());
  AddCalibrations(trials, &stored);
  AddScores(trials, &stored);
  for (const artifact::ColumnRange& target : parameters.targets()) {
    if (std::ranges::count(stored.calibrations(), target.name(), &artifact::Calibration::target) ==
        0) {
      return absl::InvalidArgumentError(Format(
          "no held-out row could test %s, so its error is unknown; add rows, or leave it out",
          Quoted(target.name())));
    }
  }
  ASSIGN_OR_RETURN(const auto model, Model::Wire(stored));
  RETURN_IF_ERROR(RecordExamples(*model, stored.mutable_examples()));
  return stored;
}

absl::StatusOr<std::vector<FitResult>> RunFits(const TrainingPlan& plan, size_t threads,
                                               const Progress& progress) {
  std::vector<FitResult> results(plan.fit_count());
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::vector<double> done(results.size());  // guarded by mutex, as is failure
  absl::Status failure;
  const auto report = [&](size_t index, double fraction) {
    const std::lock_guard lock(mutex);
    done[index] = std::max(done[index], fraction);
    const size_t folds = done.size() - 1;
    return failure.ok() &&
           (!progress ||
            progress({index == folds ? "final fit" : Format("fold %d of %d", index + 1, folds),
                      std::reduce(done.begin(), done.end()) / done.size()}));
  };
  const auto work = [&] {
    for (size_t index = next++; index < results.size(); index = next++) {
      auto result = plan.Fit(index, [&](double fraction) { return report(index, fraction); });
      const std::lock_guard lock(mutex);
      failure.Update(result.status());
      if (!failure.ok()) return;
      results[index] = *std::move(result);
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(threads, results.size())) helpers.emplace_back(work);
    work();
  }
  RETURN_IF_ERROR(failure);
  return results;
}

absl::StatusOr<Trained> Train(const TrainingPlan& plan, size_t threads, const Progress& progress,
                              const Serving* /*serving*/) {
  ASSIGN_OR_RETURN(const std::vector<FitResult> fits, RunFits(plan, threads, progress));
  std::vector<const Trials*> trials;
  trials.reserve(fits.size());
  for (const FitResult& fit : fits) trials.push_back(&fit.trials);
  ASSIGN_OR_RETURN(const artifact::Artifact stored, plan.Assemble(fits.back().parameters, trials));
  if (stored.ByteSizeLong() > kMaxArtifactBytes) {
    return absl::InvalidArgumentError(Format("the model would take %d MiB; a model may take %d",
                                             stored.ByteSizeLong() >> 20, kMaxArtifactBytes >> 20));
  }
  return Trained{EncodeArtifact(stored)};
}

}  // namespace furrow
