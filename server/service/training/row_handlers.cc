#include "server/service/training/row_handlers.h"

namespace furrow {

absl::Status ListRows(ServiceContext&, Call&, const v1::ListRowsRequest&, v1::ListRowsResponse*) {
  return absl::UnimplementedError("TODO");
}

absl::Status ListUploads(ServiceContext&, Call&, const v1::ListUploadsRequest&,
                         v1::ListUploadsResponse*) {
  return absl::UnimplementedError("TODO");
}

absl::Status RemoveRows(ServiceContext&, Call&, const v1::RemoveRowsRequest&,
                        v1::RemoveRowsResponse*) {
  return absl::UnimplementedError("TODO");
}

}  // namespace furrow
