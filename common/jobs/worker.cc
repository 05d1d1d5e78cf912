#include "common/jobs/worker.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>

#include "common/base/log.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::jobs {
namespace {

constexpr const char* kLeaseVariable = "TUNDISH_JOB_LEASE";

absl::Status Attempt(const JobStore& store, Lease lease, const Runners& runners) {
  ASSIGN_OR_RETURN(JobRun run, JobRun::Open(store, lease));
  const auto runner = runners.find(run.job().kind());
  if (runner == runners.end())
    return FailedPrecondition("this Tundish has no jobs of kind ", Quoted(run.job().kind()));
  const absl::Status status = runner->second(run);
  if (absl::IsUnavailable(status)) run.Report(0, absl::StrCat("waiting: ", status.message()));
  return status;
}

}  // namespace

absl::StatusOr<JobRun> JobRun::Open(JobStore store, Lease lease) {
  JobRun run(std::move(store), lease);
  ASSIGN_OR_RETURN(run.job_, run.store_.Read(lease, run.spec_));
  return run;
}

absl::Status JobRun::ReadSpec(google::protobuf::Message& spec) const {
  return spec.ParseFromString(spec_) ? absl::OkStatus()
                                     : absl::DataLossError("the job's stored request is damaged");
}

void JobRun::Report(double fraction, std::string_view stage) {
  progress_.set_fraction(std::clamp(fraction, 0.0, 1.0));
  progress_.set_stage(stage);
  if (absl::Now() - reported_ < absl::Milliseconds(300)) return;
  // Progress is not worth stopping for, and the dispatcher ends a worker that has lost its lease.
  store_.Report(lease_, progress_).IgnoreError();
  reported_ = absl::Now();
}

void JobRun::AddLossPoint(const neural::EpochReport& epoch) {
  common::v1::LossPoint& point = *progress_.add_loss_curve();
  point.set_stage(epoch.stage);
  point.set_epoch(epoch.epoch);
  point.set_loss(epoch.loss);
  if (epoch.validation_score) point.set_validation_score(*epoch.validation_score);
}

Checkpoints JobRun::checkpoints() const {
  return {std::bind_front(&JobStore::LoadCheckpoint, store_, lease_),
          std::bind_front(&JobStore::SaveCheckpoint, store_, lease_)};
}

absl::Status JobRun::Finish(absl::FunctionRef<absl::StatusOr<Outcome>(store::Transaction&)> commit) {
  RETURN_IF_ERROR(store_.Report(lease_, progress_));
  return store_.Succeed(lease_, commit);
}

std::string WorkerEnvironment(Lease lease) {
  return absl::StrCat(kLeaseVariable, "=", lease.job, ":", lease.attempt);
}

bool IsWorker() { return std::getenv(kLeaseVariable) != nullptr; }

absl::Status Work(const JobStore& store, const Runners& runners) {
  const std::pair<std::string_view, std::string_view> numbers =
      absl::StrSplit(absl::NullSafeStringView(std::getenv(kLeaseVariable)), ':');
  Lease lease;
  if (!absl::SimpleAtoi(numbers.first, &lease.job) || !absl::SimpleAtoi(numbers.second, &lease.attempt)) {
    return InvalidArgument(kLeaseVariable, " is for Tundish's own use; unset it");
  }
  absl::Status status;
  while (absl::IsUnavailable(status = Attempt(store, lease, runners))) absl::SleepFor(absl::Seconds(1));
  Log(LogLevel::kInfo, "job=", lease.job, " code=", absl::StatusCodeToString(status.code()), " ",
      status.message());
  return status.ok() ? status : store.Fail(lease, Abbreviated(status.message(), 2000));
}

}  // namespace tundish::jobs
