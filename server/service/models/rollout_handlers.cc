#include "server/service/models/rollout_handlers.h"

namespace furrow {

absl::Status StartRollout(ServiceContext&, Call&, const v1::StartRolloutRequest&, v1::Rollout*) {
  return absl::UnimplementedError("TODO");
}

absl::Status GetRollout(ServiceContext&, Call&, const v1::GetRolloutRequest&, v1::Rollout*) {
  return absl::UnimplementedError("TODO");
}

absl::Status StopRollout(ServiceContext&, Call&, const v1::StopRolloutRequest&, v1::Rollout*) {
  return absl::UnimplementedError("TODO");
}

}  // namespace furrow
