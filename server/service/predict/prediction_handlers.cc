#include "server/service/predict/prediction_handlers.h"

#include "engine/data/check.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/decisions/questions.h"
#include "server/service/messages/column_codec.h"
#include "server/service/messages/limits.h"
#include "server/service/messages/row_codec.h"
#include "server/service/messages/row_replies.h"
#include "server/service/messages/table_codec.h"
#include "server/service/predict/prediction.h"

namespace furrow {
namespace {

// With no `decision`, the task's prediction.
template <typename Response, typename Request>
absl::StatusOr<std::string> PredictRows(std::string_view task, const ServedModels& models,
                                        Call& call, const Request& request,
                                        const Question* decision = nullptr) {
  ASSIGN_OR_RETURN(call.record.model, models.ResolveFor(task, request.model(), call));
  ASSIGN_OR_RETURN(const Rows rows,
                   ReadRows({request.rows().pointer_begin(), request.rows().pointer_end()}));
  if (decision == nullptr) {
    RETURN_IF_ERROR(CheckNoMembers(rows));
    RETURN_IF_ERROR(CheckResultDays(rows));
  }
  const Question question =
      decision != nullptr ? *decision : Question::Of((*call.record.model->model)->task());
  ASSIGN_OR_RETURN(const Results results,
                   Ask(models, request.model(), question, rows, request.allow_partial(), call));
  const Version& version = *call.record.model;
  const std::span<const std::string> ids = rows.fields.Get<std::string>(quantity::kId.name);
  ASSIGN_OR_RETURN(std::string reply,
                   WriteReply<Response>(version.name, version.number, ids, results, nullptr));
  if (reply.size() > kMaxReplyBytes) {
    ProblemShortener shortener;
    ASSIGN_OR_RETURN(reply,
                     WriteReply<Response>(version.name, version.number, ids, results, &shortener));
  }
  // The limit on rows leaves room for a task's own results, but not for any number of further ones.
  if (!results.values.extra.columns().empty() && reply.size() > kMaxReplyBytes) {
    return absl::InvalidArgumentError(
        Format("with this model's %d further results, the reply would pass %d MiB; send fewer rows",
               results.values.extra.columns().size(), kMaxReplyBytes >> 20));
  }
  return reply;
}

template <typename Response, typename Request>
absl::StatusOr<std::string> DecideRows(const Question& decision, size_t most_rows,
                                       const ServedModels& models, Call& call,
                                       const Request& request) {
  if (std::cmp_greater(request.rows_size(), most_rows)) {
    return absl::InvalidArgumentError(
        Format("the request has over %d rows; split it into several calls", most_rows));
  }
  ASSIGN_OR_RETURN(std::string reply,
                   PredictRows<Response>(decision.task, models, call, request, &decision));
  if (reply.size() <= kMaxReplyBytes) return reply;
  return absl::InvalidArgumentError(Format(
      "the reply would pass %d MiB; send fewer rows, or ask for fewer days", kMaxReplyBytes >> 20));
}

}  // namespace

absl::StatusOr<std::string> PredictTraction(const ServedModels& models, Call& call,
                                            const v1::PredictTractionRequest& request) {
  return PredictRows<v1::PredictTractionResponse>(task_name::kTraction, models, call, request);
}

absl::StatusOr<std::string> PredictFuel(const ServedModels& models, Call& call,
                                        const v1::PredictFuelRequest& request) {
  return PredictRows<v1::PredictFuelResponse>(task_name::kFuel, models, call, request);
}

absl::StatusOr<std::string> PredictSoilTemperature(
    const ServedModels& models, Call& call, const v1::PredictSoilTemperatureRequest& request) {
  return PredictRows<v1::PredictSoilTemperatureResponse>(task_name::kSoilTemperature, models, call,
                                                         request);
}

absl::StatusOr<std::string> PredictSoilProperties(const ServedModels& models, Call& call,
                                                  const v1::PredictSoilPropertiesRequest& request) {
  return PredictRows<v1::PredictSoilPropertiesResponse>(task_name::kSoilProperties, models, call,
                                                        request);
}

absl::StatusOr<std::string> PlanOperation(const ServedModels& models, Call& call,
                                          const v1::PlanOperationRequest& request) {
  return DecideRows<v1::PlanOperationResponse>(PlanQuestion(), kMaxPlanRows, models, call, request);
}

absl::StatusOr<std::string> PredictOutlook(const ServedModels& models, Call& call,
                                           const v1::PredictOutlookRequest& request) {
  return DecideRows<v1::PredictOutlookResponse>(OutlookQuestion(), kMaxOutlookSites, models, call,
                                                request);
}

absl::Status PredictTable(const ServedModels& models, Call& call,
                          const v1::PredictTableRequest& request,
                          v1::PredictTableResponse* response) {
  if (request.model().empty()) {
    return MissingField("model", "the task table has no default model");
  }
  ASSIGN_OR_RETURN(const VersionPtr serving,
                   models.ResolveFor(task_name::kTable, request.model(), call));
  call.record.model = serving;
  const Model& model = **serving->model;
  ASSIGN_OR_RETURN(const Rows rows, ReadColumns(request, MostRows(model)));
  ASSIGN_OR_RETURN(const Results results, Ask(models, request.model(), Question::Of(model.task()),
                                              rows, request.allow_partial(), call));
  response->mutable_model()->set_name(serving->name);
  response->mutable_model()->set_version(call.record.model->number);
  WriteColumns(model.fitted().targets(), results, response);
  if (response->ByteSizeLong() > kMaxReplyBytes) {
    ProblemShortener shortener;
    for (auto& warning : *response->mutable_warnings())
      shortener.Shorten(warning.mutable_problem());
    for (auto& error : *response->mutable_errors()) shortener.Shorten(error.mutable_problem());
  }
  return absl::OkStatus();
}

}  // namespace furrow
