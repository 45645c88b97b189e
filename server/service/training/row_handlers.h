#pragma once

#include "furrow/v1/dataset_rows.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status ListRows(ServiceContext& service, Call& call, const v1::ListRowsRequest& request,
                      v1::ListRowsResponse* response);

absl::Status ListUploads(ServiceContext& service, Call& call, const v1::ListUploadsRequest& request,
                         v1::ListUploadsResponse* response);

absl::Status RemoveRows(ServiceContext& service, Call& call, const v1::RemoveRowsRequest& request,
                        v1::RemoveRowsResponse* response);

}  // namespace furrow
