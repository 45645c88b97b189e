#include "server/service/training/retraining_handlers.h"

namespace furrow {

absl::Status SetRetraining(ServiceContext&, Call&, const v1::SetRetrainingRequest&,
                           v1::Retraining*) {
  return absl::UnimplementedError("TODO");
}

absl::Status GetRetraining(ServiceContext&, Call&, const v1::GetRetrainingRequest&,
                           v1::Retraining*) {
  return absl::UnimplementedError("TODO");
}

absl::Status StopRetraining(ServiceContext&, Call&, const v1::StopRetrainingRequest&,
                            google::protobuf::Empty*) {
  return absl::UnimplementedError("TODO");
}

}  // namespace furrow
