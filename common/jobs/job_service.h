#pragma once

#include "common/jobs/job_store.h"
#include "common/server/server.h"

namespace tundish::jobs {

// tundish.common.v1.JobService.
class JobService {
 public:
  explicit JobService(JobStore store) : store_(std::move(store)) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status GetJob(const Call&, const common::v1::GetJobRequest& request,
                      common::v1::GetJobResponse& response);
  absl::Status ListJobs(const Call&, const common::v1::ListJobsRequest& request,
                        common::v1::ListJobsResponse& response);
  absl::Status CancelJob(const Call& call, const common::v1::CancelJobRequest& request,
                         common::v1::CancelJobResponse& response);

  const JobStore store_;
};

}  // namespace tundish::jobs
