#include "common/jobs/job_service.h"

#include "common/base/status.h"

namespace tundish::jobs {

namespace v1 = common::v1;

void JobService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &JobService::GetJob);
  handlers.Add(this, &JobService::ListJobs);
  handlers.Add(this, &JobService::CancelJob);
}

absl::Status JobService::GetJob(const Call&, const v1::GetJobRequest& request, v1::GetJobResponse& response) {
  ASSIGN_OR_RETURN(*response.mutable_job(), store_.Get(request.name()));
  return absl::OkStatus();
}

absl::Status JobService::ListJobs(const Call&, const v1::ListJobsRequest& request,
                                  v1::ListJobsResponse& response) {
  return store_.List(request, response);
}

absl::Status JobService::CancelJob(const Call& call, const v1::CancelJobRequest& request,
                                   v1::CancelJobResponse& response) {
  return store_.Cancel(call, request.name(), response);
}

}  // namespace tundish::jobs
