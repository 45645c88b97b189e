#include "server/service/predict/column_handlers.h"

#include <numeric>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/decisions/questions.h"
#include "server/service/messages/column_codec.h"
#include "server/service/messages/limits.h"
#include "server/service/predict/prediction.h"

namespace furrow {
namespace {

absl::Status AnswerColumns(bool decides, const ServedModels& models, Call& call,
                           const v1::ColumnsRequest& request, v1::ColumnsResponse* response) {
  ASSIGN_OR_RETURN(Question question, FindQuestion(request.task()));
  if (decides != (question.decide != nullptr)) {
    return BadField(code::kUnknownChoice, "task",
                    Format("is %s, which is for %s.", question.name,
                           decides ? "PredictColumns" : "DecideColumns"));
  }
  if (question.row_kind == RowKind::kPlain && request.model().empty())
    return MissingField("model", "the task table has no default model");
  ASSIGN_OR_RETURN(call.record.model, models.ResolveFor(question.task, request.model(), call));
  const Model& model = **call.record.model->model;
  if (!decides) question = Question::Of(model.task());

  const v1::ColumnRows& packed = request.rows();
  const size_t days =
      std::accumulate(packed.day_counts().begin(), packed.day_counts().end(), size_t{0});
  RETURN_IF_ERROR(CheckSize(model, question, packed.size(), days));
  RETURN_IF_ERROR(AwaitCoreFor(packed.size() + days, call));
  ASSIGN_OR_RETURN(const Rows rows, UnpackRows(packed));
  RETURN_IF_ERROR(CheckInputColumns(rows, question.inputs));
  if (!decides) RETURN_IF_ERROR(CheckResultDays(rows));
  ASSIGN_OR_RETURN(Results results,
                   Ask(models, request.model(), question, rows, request.allow_partial(), call));
  response->mutable_model()->set_name(call.record.model->name);
  response->mutable_model()->set_version(call.record.model->number);
  PackResults(results, response);
  if (response->ByteSizeLong() <= kMaxReplyBytes) return absl::OkStatus();
  ProblemShortener shortener;
  for (v1::Problem& warning : *response->mutable_warnings()) shortener.Shorten(&warning);
  for (v1::Problem& error : *response->mutable_errors()) {
    const uint32_t row = error.row();
    std::string message = error.message();
    shortener.Shorten(&error);
    error.set_row(row);
    error.set_message(std::move(message));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PredictColumns(const ServedModels& models, Call& call,
                            const v1::ColumnsRequest& request, v1::ColumnsResponse* response) {
  return AnswerColumns(/*decides=*/false, models, call, request, response);
}

absl::Status DecideColumns(const ServedModels& models, Call& call,
                           const v1::ColumnsRequest& request, v1::ColumnsResponse* response) {
  return AnswerColumns(/*decides=*/true, models, call, request, response);
}

}  // namespace furrow
