#include "server/service/owners/get_caller.h"

#include "server/service/messages/fields.h"

namespace furrow {

absl::Status GetCaller(ServiceContext& /*service*/, Call& call,
                       const v1::GetCallerRequest& /*request*/, v1::Caller* response) {
  const Grant& grant = *call.grant;
  response->set_name(grant.name);
  response->set_owner(grant.owner);
  for (const Scopes one : scope::kEach) {
    if ((grant.scopes & one) != 0) response->add_scopes(ScopeNames(one));
  }
  if (grant.expire_unix_s) {
    *response->mutable_expire_time() = ToTimestamp(*grant.expire_unix_s * 1000);
  }
  return absl::OkStatus();
}

}  // namespace furrow
