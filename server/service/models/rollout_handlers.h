#pragma once

#include "furrow/v1/rollout.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status StartRollout(ServiceContext& service, Call& call,
                          const v1::StartRolloutRequest& request, v1::Rollout* response);

absl::Status GetRollout(ServiceContext& service, Call& call, const v1::GetRolloutRequest& request,
                        v1::Rollout* response);

absl::Status StopRollout(ServiceContext& service, Call& call, const v1::StopRolloutRequest& request,
                         v1::Rollout* response);

}  // namespace furrow
