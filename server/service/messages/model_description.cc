#include "server/service/messages/model_description.h"

#include "engine/tasks/fuel/own_jobs.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

void SetRange(double min, double max, v1::Range* range) {
  range->set_min(min);
  range->set_max(max);
}

// Either may be null: a trained column need not be declared, nor a declared one trained on.
void DescribeColumn(const Quantity* declared, const ColumnRange* trained, v1::ModelColumn* column) {
  if (declared != nullptr) {
    column->set_name(std::string(declared->name));
    if (declared->numeric()) SetRange(declared->min, declared->max, column->mutable_valid());
    for (const std::string_view choice : declared->choices)
      column->add_categories(std::string(choice));
  }
  if (trained != nullptr) {
    column->set_name(trained->name);
    if (IsPresent(trained->min)) SetRange(trained->min, trained->max, column->mutable_trained());
    column->mutable_categories()->Assign(trained->categories.begin(), trained->categories.end());
  }
}

void DescribeOwnJobs(const Fitted& fitted, v1::ModelColumn* column) {
  const std::optional<ColumnRange> own = RangeOfOwnJobs(fitted, column->name());
  if (!own) return;
  if (IsPresent(own->min)) SetRange(own->min, own->max, column->mutable_own());
  column->mutable_own_categories()->Assign(own->categories.begin(), own->categories.end());
}

void DescribeColumns(const Model& model, v1::Model* message) {
  const Task& task = model.task();
  for (const Quantity* input : task.inputs.All()) {
    if (FindQuantity(task.unread_inputs, input->name) != nullptr) continue;
    const ColumnRange* trained = model.fitted().Input(*input);
    // A field's model leaves the inputs that its samples lacked to the built-in inside it.
    if (trained == nullptr && task.other_columns == OtherColumns::kInputsOrTargets &&
        model.fitted().base() != nullptr) {
      trained = model.fitted().base()->Input(*input);
    }
    v1::ModelColumn* column = message->add_inputs();
    DescribeColumn(input, trained, column);
    DescribeOwnJobs(model.fitted(), column);
    // A direct model has no equations, so it knows no word that its table lacked.
    if (trained == nullptr && task.approach == Approach::kDirect) column->clear_categories();
  }
  for (const ColumnRange& input : model.fitted().inputs()) {
    if (task.inputs.Find(input.name) == nullptr)
      DescribeColumn(nullptr, &input, message->add_inputs());
  }
  for (const ColumnRange& target : model.fitted().AllTargets()) {
    DescribeColumn(FindQuantity(task.targets, target.name), &target, message->add_targets());
  }
}

void DescribeEvaluation(const artifact::Evaluation& stored, v1::Evaluation* message) {
  message->set_method(stored.method());
  message->set_rows(stored.rows());
  *message->mutable_notes() = stored.notes();
  *message->mutable_warnings() = stored.warnings();
  for (const artifact::Comparison& comparison : stored.comparisons()) {
    DescribeComparison(comparison, message->add_comparisons());
  }
  for (const artifact::Score& stored_score : stored.scores()) {
    v1::Score* score = message->add_scores();
    score->set_target(stored_score.target());
    score->set_condition(stored_score.condition());
    score->set_rows(stored_score.rows());
    *score->mutable_metrics() = stored_score.metrics();
  }
}

}  // namespace

void DescribeComparison(const artifact::Comparison& stored, v1::Comparison* message) {
  message->set_rival(stored.rival());
  message->set_target(stored.target());
  message->set_condition(stored.condition());
  message->set_rows(stored.rows());
  message->set_metric(stored.metric());
  message->set_error(stored.error());
  message->set_rival_error(stored.rival_error());
}

void DescribeModel(const Model& model, v1::Model* message) {
  const artifact::About& about = model.summary().about();
  message->set_task(std::string(model.task().name));
  message->set_feature_set(model.summary().feature_set());
  message->set_description(about.description());
  message->set_learner(about.learner());
  *message->mutable_limits() = about.limits();
  *message->mutable_credits() = about.credits();
  message->set_license(about.license());
  DescribeColumns(model, message);
  DescribeEvaluation(model.summary().evaluation(), message->mutable_evaluation());
}

}  // namespace furrow
