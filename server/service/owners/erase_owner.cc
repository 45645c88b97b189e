#include "server/service/owners/erase_owner.h"

namespace furrow {

absl::Status EraseOwner(ServiceContext&, Call&, const v1::EraseOwnerRequest&,
                        v1::EraseOwnerResponse*) {
  return absl::UnimplementedError("TODO");
}

}  // namespace furrow
