#include "engine/model/training_plan.h"

#include <algorithm>
#include <ctime>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/about.h"
#include "engine/model/artifact_file.h"
#include "engine/model/evaluation.h"
#include "engine/model/examples.h"
#include "engine/model/held_out_record.h"

namespace furrow {
namespace {

constexpr size_t kMostNamedOutliers = 100;

// Jobs run at a low priority, so the clock on the wall would time the machine's other work.
double ThreadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

// The latest loss in each of a thousand steps of the fit.
void AddToCurve(CurvePoint point, std::vector<CurvePoint>& curve) {
  const auto step = [](const CurvePoint& one) { return std::floor(one.fraction * 1000); };
  if (!std::isfinite(point.loss)) return;
  if (!curve.empty() && step(point) <= step(curve.back())) {
    curve.back().loss = point.loss;
  } else {
    curve.push_back(point);
  }
}

// Each names its stage where there are several, and repeats are dropped.
void MoveRemarks(artifact::Parameters& parameters, artifact::Evaluation& evaluation) {
  for (artifact::Stage& stage : *parameters.mutable_stages()) {
    const std::string prefix = parameters.stages_size() > 1 ? stage.name() + ": " : "";
    for (auto [from, to] : {std::pair{stage.mutable_notes(), evaluation.mutable_notes()},
                            {stage.mutable_warnings(), evaluation.mutable_warnings()}}) {
      for (const std::string& remark : *from) {
        if (std::ranges::count(*to, prefix + remark) == 0) to->Add(prefix + remark);
      }
      from->Clear();
    }
  }
}

absl::StatusOr<artifact::Artifact> DecodeBuiltin(std::string_view file, const Task& task) {
  artifact::Artifact stored;
  RETURN_IF_ERROR(DecodeArtifact(file, &stored));
  if (stored.task() != task.name || stored.has_base()) {
    return absl::InvalidArgumentError(
        Format("the model to start from is no built-in of %s", task.name));
  }
  // A width that is a guess is no use to fall back on.
  auto& widths = *stored.mutable_calibrations();
  widths.erase(
      std::remove_if(widths.begin(), widths.end(), [](const auto& one) { return one.nominal(); }),
      widths.end());
  return stored;
}

absl::StatusOr<artifact::Artifact> DecodeStart(std::string_view file, const Recipe& recipe,
                                               const artifact::Artifact& builtin) {
  if (file.empty()) {
    return absl::InvalidArgumentError(
        Format("start_from is %s, and only a service knows its models by name; train with --name "
               "in place of --output, and export the version",
               Quoted(recipe.spec.start_from)));
  }
  artifact::Artifact stored;
  RETURN_IF_ERROR(DecodeArtifact(file, &stored));
  ASSIGN_OR_RETURN(const auto model, Model::Wire(stored));
  RETURN_IF_ERROR(CheckStart(recipe, *model));
  ReduceToBase(builtin, stored);
  return stored;
}

}  // namespace

absl::StatusOr<TrainingPlan> TrainingPlan::Make(TrainingSpec spec, Table table,
                                                std::string_view builtin_file,
                                                StartingModel start) {
  if (table.size() == 0) return absl::InvalidArgumentError("the table has no rows");
  TrainingPlan plan;
  spec.from_scratch |= builtin_file.empty();
  ASSIGN_OR_RETURN(plan.recipe_, MakeRecipe(std::move(spec), table));
  const Task& task = *plan.recipe_.task;
  ChooseSplitColumn(task, table, plan.recipe_.spec);
  ASSIGN_OR_RETURN(TrainingRows rows, CheckTrainingRows(task, plan.recipe_.spec, std::move(table)));
  ASSIGN_OR_RETURN(std::vector<Split> splits, SplitRows(task, plan.recipe_.spec, rows));
  const auto shared = std::make_shared<TrainingRows>(std::move(rows));
  plan.rows_ = shared;
  RETURN_IF_ERROR(plan.MarkOutliers(*shared));
  plan.SetSplits(std::move(splits));
  if (!builtin_file.empty()) RETURN_IF_ERROR(plan.LoadBase(builtin_file, start));
  return plan;
}

absl::StatusOr<TrainingPlan> TrainingPlan::WithLearner(LearnerChoice choice) const {
  TrainingPlan plan = *this;
  ASSIGN_OR_RETURN(plan.recipe_.learner, SettleLearner(task(), choice));
  plan.recipe_.spec.learner = std::move(choice);
  return plan;
}

TrainingPlan TrainingPlan::WithSplit(Split split, uint64_t seed) const {
  TrainingPlan plan = *this;
  plan.SetSplits({std::move(split)});
  plan.recipe_.spec.seed = seed;
  return plan;
}

void TrainingPlan::SetSplits(std::vector<Split> splits) {
  splits_ = std::move(splits);
  folds_.clear();
  for (size_t split = 0; split < splits_.size(); ++split) {
    for (int number = 0; number < splits_[split].folds; ++number) folds_.push_back({split, number});
  }
}

absl::Status TrainingPlan::LoadBase(std::string_view builtin_file, StartingModel start) {
  ASSIGN_OR_RETURN(artifact::Artifact stored, DecodeBuiltin(builtin_file, task()));
  ASSIGN_OR_RETURN(builtin_, Model::Wire(stored));
  base_ = builtin_;
  if (!spec().StartsFromBuiltin()) {
    ASSIGN_OR_RETURN(stored, DecodeStart(start.file, recipe_, stored));
    // Its stages are now a base's, which are those of a model that was trained from scratch.
    stored.set_feature_set(builtin_->summary().feature_set());
    ASSIGN_OR_RETURN(base_, Model::Wire(stored));
    seen_by_start_ = RecallHeldOut(start.held_out, *rows_).seen;
  }
  auto base = std::make_shared<artifact::Base>();
  base->mutable_parameters()->Swap(stored.mutable_parameters());
  base->mutable_calibrations()->Swap(stored.mutable_calibrations());
  stored_base_ = std::move(base);
  return absl::OkStatus();
}

void TrainingPlan::DescribeStart(artifact::Evaluation& evaluation) const {
  if (spec().StartsFromBuiltin()) return;
  evaluation.add_notes(Format("it starts from %s, in place of the built-in", spec().start_from));
  const size_t seen = std::ranges::count(seen_by_start_, true);
  if (seen == 0) return;
  evaluation.add_warnings(
      Format("%s was itself trained on %d of these %d rows, so the held-out errors may be too low",
             spec().start_from, seen, rows_->table.size()));
}

size_t TrainingPlan::MostFitsAtOnce() const {
  constexpr double kBudgetBytes = 1.15e9;
  constexpr double kLearnerBytesPerLine = 300;
  double table_bytes = 0;
  for (const Column& column : rows_->table.columns()) {
    const bool numbers = std::holds_alternative<std::vector<double>>(column.cells);
    table_bytes += rows_->table.size() * (numbers ? sizeof(double) : sizeof(std::string));
  }
  const double fit_bytes =
      table_bytes + std::max(table_bytes, kLearnerBytesPerLine * rows_->table.size());
  return std::max(1.0, (kBudgetBytes - table_bytes) / fit_bytes);
}

const Model* TrainingPlan::rival_builtin() const {
  if (builtin_ == nullptr) return nullptr;
  const auto& credits = builtin_->summary().about().credits();
  const bool same_data = std::ranges::find_first_of(credits, recipe_.spec.credits) != credits.end();
  return same_data && recipe_.spec.from_scratch ? nullptr : builtin_.get();
}

absl::StatusOr<Gathered> TrainingPlan::Gather(const WantsLine& wanted) const {
  const Task& task = *recipe_.task;
  const std::vector<const Quantity*> fields = task.TrainingFields();
  ASSIGN_OR_RETURN(Gathered gathered,
                   GatherLines(rows_->table, {fields, task.inputs.days}, wanted));
  for (const Quantity* target : task.targets) {
    if (gathered.rows.days.Find(target->name) == nullptr) continue;
    const bool chosen = std::ranges::count(rows_->targets, target->name) > 0;
    const std::span<double> cells = gathered.rows.days.Edit<double>(target->name);
    for (size_t day = 0; day < cells.size(); ++day) {
      if (!chosen || !wanted(gathered.lines[day])) cells[day] = kAbsent;
    }
  }
  return gathered;
}

artifact::Artifact TrainingPlan::Uncalibrated(const artifact::Parameters& parameters) const {
  artifact::Artifact stored;
  stored.set_task(std::string(recipe_.task->name));
  stored.set_feature_set(std::string(recipe_.task->feature_set));
  *stored.mutable_parameters() = parameters;
  if (recipe_.adapts()) *stored.mutable_base() = *stored_base_;
  return stored;
}

WantsLine TrainingPlan::HeldOutBy(size_t index) const {
  if (index == folds_.size()) return [](size_t /*line*/) { return false; };
  return [&split = splits_[folds_[index].split], number = folds_[index].number](size_t line) {
    return split.fold_of_line[line] == number;
  };
}

absl::StatusOr<Outliers> TrainingPlan::FindOutliers(const WantsLine& wanted) const {
  if (task().inputs.series() || spec().keep_outliers || !fits_anything()) return Outliers();
  ASSIGN_OR_RETURN(const Gathered gathered, Gather(wanted));
  Outliers outliers = task().FindOutliers({gathered.rows, rows_->targets});
  for (Outlier& outlier : outliers) outlier.row = gathered.lines[outlier.row];
  return outliers;
}

absl::Status TrainingPlan::MarkOutliers(TrainingRows& rows) const {
  ASSIGN_OR_RETURN(const Outliers outliers, FindOutliers([](size_t /*line*/) { return true; }));
  rows.outlying.resize(rows.table.size());
  std::vector<std::string> named;
  for (const auto& [line, reason] : outliers) {
    if (rows.outlying[line]) continue;
    rows.outlying[line] = true;
    named.push_back(Format("%s left out as an outlier: %s", rows.NameOf(line), reason));
  }
  if (const size_t count = named.size(); count > kMostNamedOutliers) {
    named.resize(kMostNamedOutliers);
    named.push_back(Format("%d more rows left out as outliers", count - kMostNamedOutliers));
  }
  rows.notes.insert(rows.notes.end(), named.begin(), named.end());
  return absl::OkStatus();
}

// A fold's fit finds its own outliers, so that its held-out rows have no say in what it learns
// from.
absl::StatusOr<WantsLine> TrainingPlan::LearnedBy(size_t index) const {
  const WantsLine given = std::not_fn(HeldOutBy(index));
  std::vector<bool> outlying = rows_->outlying;
  if (index < folds_.size()) {
    ASSIGN_OR_RETURN(const Outliers outliers, FindOutliers(given));
    outlying.assign(outlying.size(), false);
    for (const Outlier& outlier : outliers) outlying[outlier.row] = true;
  }
  return [given, outlying = std::move(outlying)](size_t line) {
    return given(line) && !outlying[line];
  };
}

absl::StatusOr<FitResult> TrainingPlan::Learn(size_t index,
                                              const FitControl::Listener& progress) const {
  const double start = ThreadSeconds();
  const Split& used = index == folds_.size() ? split() : splits_[folds_[index].split];
  ASSIGN_OR_RETURN(const WantsLine learned, LearnedBy(index));
  ASSIGN_OR_RETURN(const Gathered gathered, Gather(learned));
  std::vector<uint32_t> groups;
  groups.reserve(gathered.lines.size());
  for (const size_t line : gathered.lines) groups.push_back(used.group_of_line[line]);
  FitResult fit;
  const auto listen = [&](double fraction, double loss) {
    AddToCurve({fraction, loss}, fit.curve);
    return !progress || progress(fraction, loss);
  };
  RETURN_IF_ERROR(
      task().Fit({.rows = gathered.rows,
                  .groups = groups,
                  .targets = rows_->targets,
                  .learner = recipe_.learner.get(),
                  .base = base(),
                  .stored_base = recipe_.adapts() ? &stored_base_->parameters() : nullptr,
                  .control = {recipe_.spec.seed, listen},
                  .parameters = &fit.parameters,
                  .findings = &fit.findings}));
  fit.seconds = ThreadSeconds() - start;
  return fit;
}

absl::StatusOr<std::shared_ptr<const Model>> TrainingPlan::Wire(const FitResult& fit) const {
  return Model::Wire(Uncalibrated(fit.parameters));
}

absl::Status TrainingPlan::Test(size_t index, const FitControl& control, FitResult& fit) const {
  if (index == folds_.size()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto model, Wire(fit));
  const WantsLine tested = [this, held = HeldOutBy(index)](size_t line) {
    return held(line) && !rows_->outlying[line];
  };
  ASSIGN_OR_RETURN(const Gathered held_out, Gather(tested));
  if (held_out.rows.size() > 0) model->estimator().EvaluateHeldOut(held_out.rows, fit.trials);
  ASSIGN_OR_RETURN(fit.predictions,
                   PredictLines(*model, *rows_, tested, Shown::kTrainingColumns, control));
  return absl::OkStatus();
}

absl::StatusOr<FitResult> TrainingPlan::Fit(size_t index,
                                            const FitControl::Listener& progress) const {
  const FitControl control{.progress = progress};
  const double learning = index == folds_.size() ? 1 : 0.9;
  ASSIGN_OR_RETURN(FitResult fit, Learn(index, control.Step(0, learning).progress));
  RETURN_IF_ERROR(Test(index, control.Step(learning, 1), fit));
  return fit;
}

absl::Status TrainingPlan::CheckTested(const artifact::Artifact& stored) const {
  for (const artifact::ColumnRange& target : stored.parameters().targets()) {
    const auto tests = [&](const artifact::Calibration& one) {
      return one.target() == target.name();
    };
    if (std::ranges::any_of(stored.calibrations(), tests) ||
        std::ranges::any_of(stored.base().calibrations(), tests))
      continue;
    return absl::InvalidArgumentError(
        Format("no held-out row could test %s, so its error is unknown; add rows, or leave it out",
               Quoted(target.name())));
  }
  return absl::OkStatus();
}

absl::StatusOr<artifact::Artifact> TrainingPlan::Assemble(
    const FitResult& fit, std::span<const Trials* const> trials) const {
  artifact::Artifact stored = Uncalibrated(fit.parameters);
  *stored.mutable_about() = MakeAbout(recipe_.spec, fit.parameters,
                                      recipe_.adapts() ? &base_->summary().about() : nullptr);

  artifact::Evaluation& evaluation = *stored.mutable_evaluation();
  std::string method = split().method;
  if (splits_.size() > 1)
    method += Format("; for a %s, %s", splits_.back().condition, splits_.back().method);
  evaluation.set_method(fits_anything() ? method : "nothing fitted, so every row is unseen");
  evaluation.set_rows(rows_->table.size());
  evaluation.mutable_notes()->Assign(rows_->notes.begin(), rows_->notes.end());
  evaluation.mutable_notes()->Add(fit.findings.notes.begin(), fit.findings.notes.end());
  evaluation.mutable_warnings()->Add(fit.findings.warnings.begin(), fit.findings.warnings.end());
  DescribeStart(evaluation);
  MoveRemarks(*stored.mutable_parameters(), evaluation);
  AddCalibrations(trials, base(), &stored);
  AddScores(trials, base(), &stored);
  RETURN_IF_ERROR(CheckTested(stored));

  ASSIGN_OR_RETURN(const auto model, Model::Wire(stored));
  for (const std::string& target : model->AnsweredTargets()) evaluation.add_answers(target);
  RETURN_IF_ERROR(RecordExamples(*model, stored.mutable_examples()));
  return stored;
}

}  // namespace furrow
