#pragma once

#include "furrow/v1/model_service.pb.h"
#include "server/service/call.h"

namespace furrow {

absl::Status ListModels(const Registry& registry, Call& call, const v1::ListModelsRequest& request,
                        v1::ListModelsResponse* response);

absl::Status GetModel(const Registry& registry, Call& call, const v1::GetModelRequest& request,
                      v1::Model* response);

}  // namespace furrow
