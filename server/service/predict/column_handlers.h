#pragma once

#include "furrow/v1/columns.pb.h"
#include "server/service/gate/call.h"
#include "server/service/predict/served_models.h"

namespace furrow {

absl::Status PredictColumns(const ServedModels& models, Call& call,
                            const v1::ColumnsRequest& request, v1::ColumnsResponse* response);

absl::Status DecideColumns(const ServedModels& models, Call& call,
                           const v1::ColumnsRequest& request, v1::ColumnsResponse* response);

}  // namespace furrow
