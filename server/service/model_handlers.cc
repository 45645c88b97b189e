#include "server/service/model_handlers.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"
#include "server/registry/model_ref.h"

namespace furrow {
namespace {

constexpr int kDefaultPageSize = 100;
constexpr int kMaxPageSize = 1000;

void Identify(const Registry& registry, const Version& version, v1::Model* message) {
  message->set_name(version.name);
  message->set_version(version.number);
  message->set_source(version.source == Source::kBuiltin ? "built-in" : "mounted");
  if (registry.IsDefault(version)) message->add_aliases(std::string(kDefaultAlias));
  if (!version.model.ok()) {
    message->set_load_error(std::string(version.model.status().message()));
    return;
  }
  message->set_task(std::string((*version.model)->task().name));
  message->set_description((*version.model)->summary().about().description());
}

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

void DescribeColumns(const Model& model, v1::Model* message) {
  const Task& task = model.task();
  for (const Quantity* input : task.inputs.All()) {
    if (FindQuantity(task.unread_inputs, input->name) != nullptr) continue;
    DescribeColumn(input, model.fitted().Input(*input), message->add_inputs());
  }
  for (const ColumnRange& input : model.fitted().inputs()) {
    if (task.inputs.Find(input.name) == nullptr)
      DescribeColumn(nullptr, &input, message->add_inputs());
  }
  for (const ColumnRange& target : model.fitted().targets()) {
    DescribeColumn(FindQuantity(task.targets, target.name), &target, message->add_targets());
  }
}

void DescribeEvaluation(const artifact::Evaluation& stored, v1::Evaluation* message) {
  message->set_method(stored.method());
  message->set_rows(stored.rows());
  *message->mutable_notes() = stored.notes();
  for (const artifact::Score& stored_score : stored.scores()) {
    v1::Score* score = message->add_scores();
    score->set_target(stored_score.target());
    score->set_condition(stored_score.condition());
    score->set_rows(stored_score.rows());
    *score->mutable_metrics() = stored_score.metrics();
  }
}

}  // namespace

void DescribeModel(const Model& model, v1::Model* message) {
  const artifact::About& about = model.summary().about();
  message->set_task(std::string(model.task().name));
  message->set_feature_set(std::string(model.task().feature_set));
  message->set_description(about.description());
  message->set_learner(about.learner());
  *message->mutable_limits() = about.limits();
  *message->mutable_credits() = about.credits();
  message->set_license(about.license());
  DescribeColumns(model, message);
  DescribeEvaluation(model.summary().evaluation(), message->mutable_evaluation());
}

absl::Status ListModels(const Registry& registry, Call& /*call*/,
                        const v1::ListModelsRequest& request, v1::ListModelsResponse* response) {
  if (request.page_size() < 0) return absl::InvalidArgumentError("page_size is negative");
  const size_t size =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize);
  // The token is the last version of the page before.
  ModelRef after{.version = 0};
  if (!request.page_token().empty()) {
    after = ParseModelRef(request.page_token()).value_or(ModelRef());
    if (!after.version)
      return absl::InvalidArgumentError("page_token is not one that a reply gave");
  }
  auto versions = registry.List(after.name, *after.version, size + 1);
  if (versions.size() > size) {
    versions.pop_back();
    response->set_next_page_token(Format("%s@%d", versions.back()->name, versions.back()->number));
  }
  for (const auto& version : versions) Identify(registry, *version, response->add_models());
  return absl::OkStatus();
}

absl::Status GetModel(const Registry& registry, Call& call, const v1::GetModelRequest& request,
                      v1::Model* response) {
  ASSIGN_OR_RETURN(call.record.model, registry.Resolve(request.model()));
  Identify(registry, *call.record.model, response);
  DescribeModel(**call.record.model->model, response);
  return absl::OkStatus();
}

}  // namespace furrow
