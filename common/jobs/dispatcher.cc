#include "common/jobs/dispatcher.h"

#include <absl/time/clock.h>

#include "common/base/enum_words.h"
#include "common/base/log.h"
#include "common/base/status.h"
#include "common/jobs/worker.h"

namespace tundish::jobs {
namespace {

std::string HowItEnded(int exit_status) {
  if (exit_status == 128 + SIGKILL) return "was killed, which usually means that memory ran out";
  return exit_status > 128 ? absl::StrCat("got signal ", exit_status - 128)
                           : absl::StrCat("ended with status ", exit_status);
}

}  // namespace

DispatcherOptions DispatcherOptions::Of(const server::Process& process) {
  return {.arguments = process.arguments(),
          .workers = process.flags().job_workers,
          .keep_ended = absl::Hours(24) * process.flags().keep_jobs_days};
}

Dispatcher::Dispatcher(JobStore store, DispatcherOptions options, server::Metrics& metrics)
    : store_(std::move(store)), options_(std::move(options)), metrics_(metrics) {
  thread_.emplace(absl::Milliseconds(100), [this] {
    const absl::Status status = Tend();
    if (!status.ok() && status != last_status_) Log(LogLevel::kWarning, "jobs: ", status.message());
    last_status_ = status;
  });
}

Dispatcher::~Dispatcher() {
  thread_.reset();
  for (Running& running : running_) {
    running.worker.Stop(SIGKILL, absl::InfiniteDuration());
    // If this fails, the lease runs out.
    store_.Release(running.lease).IgnoreError();
  }
}

bool Dispatcher::Watch(Running& running) {
  if (const std::optional<int> exit_status = running.worker.Wait(absl::ZeroDuration())) {
    // A worker that ended its job has ended the lease too, and then this does nothing.
    if (store_.Release(running.lease, HowItEnded(*exit_status)).ok()) {
      Log(LogLevel::kWarning, "job=", running.lease.job, " its worker ", HowItEnded(*exit_status));
    }
    return false;
  }
  const absl::Time now = absl::Now();
  if (now - running.renewed < options_.lease / 10) return true;
  running.renewed = now;
  return !absl::IsAborted(store_.Renew(running.lease, now + options_.lease));
}

absl::Status Dispatcher::Tend() {
  running_.remove_if([this](Running& running) { return !Watch(running); });
  while (running_.size() < options_.workers) {
    ASSIGN_OR_RETURN(const std::optional<Lease> lease, store_.Claim(absl::Now(), options_.lease));
    if (!lease) break;
    auto worker = Subprocess::Start({.arguments = options_.arguments,
                                     .executable = options_.executable,
                                     .environment = {WorkerEnvironment(*lease)},
                                     .low_priority = true,
                                     .own_group = true});
    if (!worker.ok())
      return store_.Release(*lease, absl::StrCat("did not start: ", worker.status().message()));
    Log(LogLevel::kInfo, "job=", lease->job, " attempt=", lease->attempt, " worker=", worker->pid());
    running_.push_back({*lease, *std::move(worker), absl::Now()});
  }
  return KeepHouse();
}

absl::Status Dispatcher::KeepHouse() {
  const absl::Time now = absl::Now();
  if (now - counted_ < absl::Seconds(5)) return absl::OkStatus();
  counted_ = now;
  ASSIGN_OR_RETURN(auto counts, store_.CountByState());
  for (int number = common::v1::JOB_STATE_QUEUED; number <= common::v1::JobState_MAX; ++number) {
    const auto state = static_cast<common::v1::JobState>(number);
    metrics_.SetGauge("tundish_jobs", "Stored jobs, by state.", {{"state", EnumWord(state)}}, counts[state]);
  }
  if (now - pruned_ < absl::Hours(1)) return absl::OkStatus();
  pruned_ = now;
  return store_.ForgetEndedBefore(now - options_.keep_ended);
}

}  // namespace tundish::jobs
