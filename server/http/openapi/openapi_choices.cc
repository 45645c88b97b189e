#include "server/http/openapi/openapi_choices.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "engine/data/outlook_vocabulary.h"
#include "engine/data/plan_vocabulary.h"
#include "engine/learn/learner_names.h"
#include "engine/physics/draft.h"
#include "engine/physics/texture.h"
#include "engine/stats/feature_ranking.h"
#include "engine/tasks/fuel/operations.h"
#include "engine/tasks/soil_temperature/depths.h"
#include "engine/tasks/task.h"
#include "server/access/grant.h"

namespace furrow {
namespace {

using google::protobuf::FieldDescriptor;

constexpr const Quantity* kChoiceQuantities[] = {
    &quantity::kCrop,          &quantity::kDrive,       &quantity::kDuals,  &quantity::kObjective,
    &quantity::kSoilCondition, &quantity::kSoilWetness, &quantity::kSurface};

constexpr std::string_view kTaskNames[] = {task_name::kTraction, task_name::kFuel,
                                           task_name::kSoilTemperature, task_name::kSoilProperties,
                                           task_name::kTable};

// Closed fields whose words are declared by their comments, which quote all of them and no others.
constexpr std::string_view kQuotedInComment[] = {
    "Change.action",
    "ColumnReading.unit_source",
    "Comparison.metric",
    "Comparison.rival",
    "ColumnsRequest.task",
    "ConvertFilesRequest.task",
    "Estimate.basis",
    "FertilityFlag.basis",
    "FertilityFlag.name",
    "FieldJob.kind",
    "FieldJob.state",
    "FleetEvent.type",
    "GetFleetReportRequest.by",
    "Job.state",
    "JobSummary.alert",
    "JobSummary.stored",
    "JobSummary.work_state",
    "ListFieldJobsRequest.state",
    "Model.source",
    "OutlookResult.ready_status",
    "PlanResult.binding_limit",
    "PlanResult.compaction_risk",
    "PlanResult.limit",
    "ReadSettings.date_order",
    "ReadSettings.decimal",
    "Rollout.mode",
    "Rollout.state",
    "Rollout.sticky_by",
    "SoilTemperatureResult.ready_status",
    "StartRolloutRequest.mode",
    "StartRolloutRequest.sticky_by",
    "TractionResult.limit",
};

// The same, where another field's comment has them.
constexpr std::pair<std::string_view, std::string_view> kQuotedElsewhere[] = {
    {"FleetReportRow.kind", "FieldJob.kind"},
    {"JobSummary.energy_signal", "JobSummary.energy_kwh"},
    {"JobSummary.fuel_signal", "JobSummary.fuel_l"},
    {"ListFieldJobsRequest.kind", "FieldJob.kind"},
};

void AddWord(std::string_view word, Json& words) {
  if (!word.empty() && std::ranges::count(words, Json(word)) == 0) words.push_back(word);
}

template <typename Named>
Json WithNames(std::span<const Named> table, Json words = Json::array()) {
  for (const Named& entry : table) AddWord(entry.name, words);
  return words;
}

Json WordsQuotedOn(const FieldDescriptor& field) {
  const std::vector<std::string> parts = absl::StrSplit(CommentOn(field), '"');
  Json words = Json::array();
  for (size_t i = 1; i < parts.size(); i += 2) AddWord(parts[i], words);
  return words;
}

Json FeatureSetNames() {
  Json words = Json::array();
  for (const std::string_view name : kTaskNames) {
    for (const Task* task : FeatureSetsOf(name)) {
      AddWord(task->feature_set, words);
      AddWord(task->superseded_feature_set, words);
    }
  }
  return words;
}

Json LearnersAfter(Json words) {
  for (const std::string_view name : LearnerNames()) AddWord(name, words);
  return words;
}

// A key is MESSAGE.FIELD, or a name that means the same in every message.
std::map<std::string_view, Json> DeclaredChoices() {
  const std::vector<std::string> scopes = absl::StrSplit(ScopeNames(scope::kAny), ',');
  std::map<std::string_view, Json> choices = {
      {"Caller.scopes", scopes},
      {"Candidate.learner", LearnersAfter(Json::array({"auto", "none"}))},
      {"Job.error_code", ErrorStatusNames()},
      {"Ranking.method", RankingMethods()},
      {"TrainingSpec.learner", LearnersAfter(Json::array({"auto", "none"}))},
      {"feature_set", FeatureSetNames()},
      {"task", kTaskNames},
      {quantity::kDepths.name, kDepthsCm},
      {quantity::kImplement.name, WithNames(PtoImplements(), WithNames(Implements()))},
  };
  for (const Quantity* one : kChoiceQuantities) choices[one->name] = one->choices;
  return choices;
}

// Null unless the field is closed.
Json OnlyChoices(const FieldDescriptor& field) {
  const std::string name = field.containing_type()->name() + "." + field.name();
  if (std::ranges::count(kQuotedInComment, name) > 0) return WordsQuotedOn(field);
  for (const auto& [closed, other] : kQuotedElsewhere) {
    if (closed != name) continue;
    const std::string full_name = field.file()->package() + "." + std::string(other);
    return WordsQuotedOn(*field.file()->pool()->FindFieldByName(full_name));
  }
  static const std::map<std::string_view, Json> declared = DeclaredChoices();
  if (declared.contains(name)) return declared.at(name);
  return declared.contains(field.name()) ? declared.at(field.name()) : Json();
}

}  // namespace

Json ChoicesOf(const FieldDescriptor& field) {
  constexpr char kUsual[] = "x-extensible-enum";
  // A log may name any operation, and a model that is trained on it then knows that one.
  if (field.name() == quantity::kOperation.name) return {{kUsual, WithNames(Operations())}};
  // A class may also name its grade of sand, as fine_sandy_loam does.
  if (field.name() == quantity::kSoilTexture.name) return {{kUsual, WithNames(Textures())}};
  const Json choices = OnlyChoices(field);
  return choices.is_null() ? Json::object() : Json{{"enum", choices}};
}

Json ErrorStatusNames() {
  Json names = Json::array();
  for (int code = 1; code <= static_cast<int>(absl::StatusCode::kUnauthenticated); ++code)
    names.push_back(absl::StatusCodeToString(static_cast<absl::StatusCode>(code)));
  return names;
}

}  // namespace furrow
