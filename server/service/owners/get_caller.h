#pragma once

#include "furrow/v1/owner_service.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status GetCaller(ServiceContext& service, Call& call, const v1::GetCallerRequest& request,
                       v1::Caller* response);

}  // namespace furrow
