#include "server/service/owners/get_caller.h"

namespace furrow {

absl::Status GetCaller(ServiceContext&, Call&, const v1::GetCallerRequest&, v1::Caller*) {
  return absl::UnimplementedError("TODO");
}

}  // namespace furrow
