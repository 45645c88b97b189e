#pragma once

#include <google/protobuf/empty.pb.h>

#include "furrow/v1/retraining.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status SetRetraining(ServiceContext& service, Call& call,
                           const v1::SetRetrainingRequest& request, v1::Retraining* response);

absl::Status GetRetraining(ServiceContext& service, Call& call,
                           const v1::GetRetrainingRequest& request, v1::Retraining* response);

absl::Status StopRetraining(ServiceContext& service, Call& call,
                            const v1::StopRetrainingRequest& request,
                            google::protobuf::Empty* response);

}  // namespace furrow
