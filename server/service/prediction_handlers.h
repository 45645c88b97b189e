#pragma once

#include "furrow/v1/prediction_service.pb.h"
#include "server/registry/registry.h"
#include "server/service/call.h"

namespace furrow {

absl::Status PredictTraction(const Registry& registry, Call& call,
                             const v1::PredictTractionRequest& request,
                             v1::PredictTractionResponse* response);

absl::Status PredictFuel(const Registry& registry, Call& call,
                         const v1::PredictFuelRequest& request, v1::PredictFuelResponse* response);

absl::Status PredictSoilTemperature(const Registry& registry, Call& call,
                                    const v1::PredictSoilTemperatureRequest& request,
                                    v1::PredictSoilTemperatureResponse* response);

absl::Status PredictSoilProperties(const Registry& registry, Call& call,
                                   const v1::PredictSoilPropertiesRequest& request,
                                   v1::PredictSoilPropertiesResponse* response);

absl::Status PredictTable(const Registry& registry, Call& call,
                          const v1::PredictTableRequest& request,
                          v1::PredictTableResponse* response);

}  // namespace furrow
