#pragma once

#include <google/protobuf/empty.pb.h>

#include "furrow/v1/dataset.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status DescribeDataset(const DatasetRecord& dataset, v1::Dataset* message);

absl::Status UploadDataset(ServiceContext& service, Call& call, Stream& stream);

absl::Status GetDataset(ServiceContext& service, Call& call, const v1::GetDatasetRequest& request,
                        v1::Dataset* response);

absl::Status ListDatasets(ServiceContext& service, Call& call,
                          const v1::ListDatasetsRequest& request,
                          v1::ListDatasetsResponse* response);

absl::Status ExportDataset(ServiceContext& service, Call& call,
                           const v1::ExportDatasetRequest& request, Stream& stream);

absl::Status DeleteDataset(ServiceContext& service, Call& call,
                           const v1::DeleteDatasetRequest& request,
                           google::protobuf::Empty* response);

}  // namespace furrow
