#include "engine/model/model.h"

#include <algorithm>
#include <cmath>

#include "engine/data/check.h"
#include "engine/data/date.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/simd/arrays.h"
#include "engine/model/artifact_file.h"
#include "engine/model/examples.h"
#include "engine/model/verdict.h"
#include "engine/tasks/compilable.h"
#include "engine/tasks/free_inputs.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// Calls `check` for the cells from `first` up to `end` that are not plainly valid, while it holds.
template <typename Check>
void ForDoubtfulCells(const Quantity& quantity, const Column& column, size_t first, size_t end,
                      Check check) {
  const auto check_all_but = [&](const auto& is_plain) {
    for (size_t i = first; i < end; ++i) {
      if (!is_plain(i) && !check(i)) return;
    }
  };
  const auto* numbers = std::get_if<std::vector<double>>(&column.cells);
  const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
  if (numbers != nullptr && quantity.numeric()) {
    const bool whole = quantity.kind == Kind::kCount;
    const std::span<const double> cells = std::span(*numbers).subspan(first, end - first);
    if (!whole && cells.size() > 1 && simd::AllWithin(cells, quantity.min, quantity.max)) return;
    check_all_but([&](size_t i) {
      const double value = (*numbers)[i];
      const bool outside = value < quantity.min || value > quantity.max;
      return !outside && (!whole || value == std::trunc(value));
    });
  } else if (texts != nullptr && quantity.kind == Kind::kDate) {
    check_all_but([&](size_t i) { return ParseDate((*texts)[i]).has_value(); });
  } else {
    check_all_but([](size_t /*i*/) { return false; });
  }
}

void CheckFields(const Schema& schema, const Rows& rows, Results& results) {
  for (const Column& column : rows.fields.columns()) {
    const Quantity* quantity = FindQuantity(schema.fields, column.name);
    if (quantity == nullptr) continue;
    ForDoubtfulCells(*quantity, column, 0, rows.size(), [&](size_t row) {
      results.Fail(row, CheckCell(*quantity, column, row));
      return true;
    });
  }
}

void CheckDays(const Schema& schema, const Rows& rows, Results& results) {
  for (const Column& column : rows.days.columns()) {
    const Quantity* quantity = FindQuantity(schema.days, column.name);
    if (quantity == nullptr) continue;
    for (size_t row = 0; row < rows.size(); ++row) {
      const size_t first = rows.day_starts[row];
      ForDoubtfulCells(*quantity, column, first, rows.day_starts[row + 1], [&](size_t day) {
        const absl::Status status = CheckCell(*quantity, column, day);
        if (!status.ok()) results.Fail(row, OnDay(day - first, status));
        return status.ok();
      });
    }
  }
}

}  // namespace

Model::Model(const Task& task, Fitted fitted, const artifact::Artifact& stored)
    : task_(&task), fitted_(std::move(fitted)), summary_(std::make_unique<artifact::Artifact>()) {
  for (const Quantity* input : task.later_inputs) {
    if ((task.approach == Approach::kDirect || fitted_.superseded()) &&
        fitted_.Input(*input) != nullptr)
      own_columns_.push_back(input);
  }
  summary_->set_feature_set(stored.feature_set());
  *summary_->mutable_about() = stored.about();
  *summary_->mutable_evaluation() = stored.evaluation();
  loss_ = LossToBaseline(stored.evaluation(), task.approach == Approach::kEquations);
}

Model::~Model() = default;

absl::StatusOr<std::shared_ptr<const Model>> Model::Wire(const artifact::Artifact& stored) {
  return Wire(stored, /*tuned=*/false);
}

absl::StatusOr<std::shared_ptr<const Model>> Model::Wire(const artifact::Artifact& stored,
                                                         bool tuned) {
  const absl::StatusOr<const Task*> task = FindTask(stored.task(), stored.feature_set());
  if (!task.ok()) return absl::FailedPreconditionError(task.status().message());
  ASSIGN_OR_RETURN(Fitted fitted,
                   Fitted::Load(stored, stored.feature_set() == (*task)->superseded_feature_set,
                                (*task)->Conditions()));
  if (tuned) fitted.Compile(stored);
  std::shared_ptr<Model> model(new Model(**task, std::move(fitted), stored));
  ASSIGN_OR_RETURN(model->estimator_, (*task)->Wire(model->fitted_));
  if (auto* estimator = dynamic_cast<Compilable*>(model->estimator_.get()); estimator && tuned)
    estimator->Compile(stored);
  return model;
}

absl::StatusOr<std::shared_ptr<const Model>> Model::Load(std::string_view file_bytes) {
  artifact::Artifact stored;
  RETURN_IF_ERROR(DecodeArtifact(file_bytes, &stored));
  ASSIGN_OR_RETURN(std::shared_ptr<const Model> model, Wire(stored, /*tuned=*/true));
  RETURN_IF_ERROR(ReplayExamples(*model, stored.examples()));
  return model;
}

std::vector<std::string> Model::AnsweredTargets() const {
  std::vector<std::string> names;
  if (task_->approach != Approach::kEquations) {
    for (const ColumnRange& target : fitted_.AllTargets()) names.push_back(target.name);
    return names;
  }
  // The equations give each of their results that the task's newest feature set can correct.
  for (const Quantity* target : FeatureSetsOf(task_->name).front()->targets) {
    if (task_->results.Find(target->name) != nullptr) names.emplace_back(target->name);
  }
  return names;
}

Results Model::Ask(const Question& question, const Rows& rows,
                   std::function<bool()> abandoned) const {
  if (const std::optional<Rows> sorted = WithColumnsInPlace(rows, question.inputs, own_columns_))
    return Ask(question, *sorted, std::move(abandoned));
  Results results(rows.size());
  results.abandoned = std::move(abandoned);
  CheckFields(question.inputs, rows, results);
  CheckDays(question.inputs, rows, results);
  if (question.decide == nullptr) {
    estimator_->Predict(rows, results);
  } else {
    question.decide(*this, rows, results);
  }
  results.abandoned = nullptr;  // the results may outlive what it refers to
  WarnOfUnusedExtras(rows.extra, results);
  for (size_t row = 0; !loss_.empty() && row < rows.size(); ++row) {
    if (!results.reports[row].error)
      Answer(results, row).Warn(code::kLosesToBaseline, "model", loss_);
  }
  return results;
}

// One warning for each row, however many keys it has, since replies are limited in size.
void Model::WarnOfUnusedExtras(const Table& extra, Results& results) const {
  std::vector<const Column*> unused;
  NameFinder<ColumnRange> inputs(fitted_.inputs());
  for (const Column& column : extra.columns()) {
    const bool used =
        FindQuantity(own_columns_, column.name) != nullptr ||
        (task_->inputs.Find(column.name) == nullptr && inputs.Find(column.name) != nullptr);
    if (!used) unused.push_back(&column);
  }
  if (unused.empty()) return;
  for (size_t row = 0; row < extra.size(); ++row) {
    const auto given = [row](const Column* column) { return column->Has(row); };
    const auto count = std::ranges::count_if(unused, given);
    if (count == 0 || results.reports[row].error) continue;
    const std::string first = Quoted((*std::ranges::find_if(unused, given))->name);
    Answer(results, row)
        .Warn(code::kUnusedInput, "extra",
              count == 1
                  ? Format("holds %s, which this model does not use.", first)
                  : Format("holds %s and %d more that this model does not use.", first, count - 1));
  }
}

}  // namespace furrow
