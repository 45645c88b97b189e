#include "clients/cli/reports/own_rpc.h"

#include "furrow/v1/prediction_service.pb.h"
#include "server/service/messages/row_replies.h"

namespace furrow {
namespace {

template <typename Request, typename Response>
OwnRpc RpcOfRows() {
  return {&Request::default_instance(), &Response::default_instance(), WriteReply<Response>};
}

}  // namespace

OwnRpc OwnRpcOf(const Question& question) {
  const bool decides = question.decide != nullptr;
  switch (question.row_kind) {
    case RowKind::kFieldPass:
      return decides ? RpcOfRows<v1::PlanOperationRequest, v1::PlanOperationResponse>()
                     : RpcOfRows<v1::PredictTractionRequest, v1::PredictTractionResponse>();
    case RowKind::kFieldJob:
      return RpcOfRows<v1::PredictFuelRequest, v1::PredictFuelResponse>();
    case RowKind::kSite:
      return decides ? RpcOfRows<v1::PredictOutlookRequest, v1::PredictOutlookResponse>()
                     : RpcOfRows<v1::PredictSoilTemperatureRequest,
                                 v1::PredictSoilTemperatureResponse>();
    case RowKind::kSoilSample:
      return RpcOfRows<v1::PredictSoilPropertiesRequest, v1::PredictSoilPropertiesResponse>();
    case RowKind::kPlain:
      break;
  }
  return {&v1::PredictTableRequest::default_instance(),
          &v1::PredictTableResponse::default_instance()};
}

}  // namespace furrow
