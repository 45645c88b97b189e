#pragma once

#include "furrow/v1/training_service.pb.h"
#include "server/service/service_context.h"

namespace furrow {

absl::Status CheckSpecSize(const v1::TrainingSpec& spec);

absl::Status CreateJob(ServiceContext& service, Call& call, const v1::CreateJobRequest& request,
                       v1::Job* response);

absl::Status GetJob(ServiceContext& service, Call& call, const v1::GetJobRequest& request,
                    v1::Job* response);

absl::Status ListJobs(ServiceContext& service, Call& call, const v1::ListJobsRequest& request,
                      v1::ListJobsResponse* response);

absl::Status CancelJob(ServiceContext& service, Call& call, const v1::CancelJobRequest& request,
                       v1::Job* response);

absl::Status WatchJob(ServiceContext& service, Call& call, const v1::WatchJobRequest& request,
                      Stream& stream);

}  // namespace furrow
