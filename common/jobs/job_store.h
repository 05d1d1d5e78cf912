// A process's jobs in its store. Replicas share them, and a lease says whose turn a job is.
#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <map>
#include <optional>
#include <string>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/common/v1/jobs.pb.h"

namespace tundish::jobs {

// The right to run one attempt of a job. It ends when the job does, is cancelled or passes to another
// attempt.
struct Lease {
  int64_t job = 0;
  int64_t attempt = 0;
};

// What a job that succeeded leaves behind.
struct Outcome {
  std::string message;
  google::protobuf::Any result;
};

// Cheap to copy and safe to share between threads.
class JobStore {
 public:
  static constexpr int kMaxCrashes = 3;
  static constexpr int kMaxUnfinished = 100;

  static absl::StatusOr<JobStore> Open(store::Database& database, std::string process);

  // Queues a job, once for each request, and puts it in the field `job` of `response`. `spec` may be large.
  // `also` stores what must exist only together with the job.
  absl::Status Submit(
      const Call& call, std::string_view kind, std::string_view subject,
      const google::protobuf::Message& spec, google::protobuf::Message& response,
      store::Database::Work also = [](store::Transaction&) { return absl::OkStatus(); }) const;

  absl::StatusOr<common::v1::Job> Get(std::string_view name) const;
  absl::StatusOr<std::optional<std::string>> SpecOfLatestUnfinished(std::string_view subject) const;
  static absl::StatusOr<bool> HasUnfinished(store::Transaction& transaction, std::string_view subject);
  absl::Status List(const common::v1::ListJobsRequest& request, common::v1::ListJobsResponse& response) const;
  absl::Status Cancel(const Call& call, std::string_view name, common::v1::CancelJobResponse& response) const;

  // Takes the oldest job that is queued or whose lease has run out.
  absl::StatusOr<std::optional<Lease>> Claim(absl::Time now, absl::Duration term) const;
  // These fail with ABORTED once the lease has ended.
  absl::Status Renew(Lease lease, absl::Time until) const;
  absl::StatusOr<common::v1::Job> Read(Lease lease, std::string& spec) const;
  absl::Status Report(Lease lease, const common::v1::JobProgress& progress) const;
  absl::Status SaveCheckpoint(Lease lease, std::string_view name, std::string_view bytes) const;
  absl::Status Succeed(Lease lease,
                       absl::FunctionRef<absl::StatusOr<Outcome>(store::Transaction&)> commit) const;
  absl::Status Fail(Lease lease, std::string_view message) const;
  // Queues the job again. `crash` says how its worker died if that was its own doing; too many fail the job.
  absl::Status Release(Lease lease, std::string_view crash = "") const;

  absl::StatusOr<std::string> LoadCheckpoint(Lease lease, std::string_view name) const;
  absl::Status ForgetEndedBefore(absl::Time time) const;
  absl::StatusOr<std::map<common::v1::JobState, int64_t>> CountByState() const;

  store::Database& database() const { return *database_; }

 private:
  JobStore(store::Database& database, std::string process)
      : database_(&database), process_(std::move(process)) {}

  absl::StatusOr<int64_t> IdOf(std::string_view name) const;
  absl::StatusOr<common::v1::Job> Get(store::Transaction& transaction, int64_t id) const;
  absl::Status Select(store::Transaction& transaction, std::string_view condition, store::Values parameters,
                      google::protobuf::RepeatedPtrField<common::v1::Job>& jobs) const;
  absl::Status WriteUnder(Lease lease, store::Database::Work work) const;

  store::Database* database_;
  std::string process_;
};

}  // namespace tundish::jobs
