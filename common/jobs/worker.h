// The child process that runs one attempt of a job. It is the service's own executable, with the same flags.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "common/base/checkpoints.h"
#include "common/jobs/job_store.h"
#include "common/neural/epoch_report.h"

namespace tundish::jobs {

// One attempt, as the code that does the work sees it. For one thread.
class JobRun {
 public:
  static absl::StatusOr<JobRun> Open(JobStore store, Lease lease);

  const common::v1::Job& job() const { return job_; }
  absl::Status ReadSpec(google::protobuf::Message& spec) const;
  store::Database& database() const { return store_.database(); }

  // May be called often: it stores a few reports a second at most, and the last one when the job finishes.
  void Report(double fraction, std::string_view stage);
  void AddLossPoint(const neural::EpochReport& epoch);

  // They last until the job ends. Another version of Tundish may have written them.
  Checkpoints checkpoints() const;

  // Ends the job with a result. What `commit` writes is stored only if this attempt still has the lease.
  absl::Status Finish(absl::FunctionRef<absl::StatusOr<Outcome>(store::Transaction&)> commit);

 private:
  JobRun(JobStore store, Lease lease) : store_(std::move(store)), lease_(lease) {}

  JobStore store_;
  Lease lease_;
  common::v1::Job job_;
  std::string spec_;
  common::v1::JobProgress progress_;
  absl::Time reported_ = absl::InfinitePast();
};

// By kind. A runner ends with JobRun::Finish, or returns the failure that the job is to end with. After
// UNAVAILABLE, which means that the store or another service is down, it is called again.
using Runners = std::map<std::string, std::function<absl::Status(JobRun&)>, std::less<>>;

// The environment entry that makes a process the worker of a lease.
std::string WorkerEnvironment(Lease lease);

// True in a worker, whose main() calls Work instead of serving.
bool IsWorker();
absl::Status Work(const JobStore& store, const Runners& runners);

}  // namespace tundish::jobs
