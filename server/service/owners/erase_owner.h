#pragma once

#include "furrow/v1/owner_service.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status EraseOwner(ServiceContext& service, Call& call, const v1::EraseOwnerRequest& request,
                        v1::EraseOwnerResponse* response);

}  // namespace furrow
