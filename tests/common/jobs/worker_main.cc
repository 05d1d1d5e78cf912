// The worker of the jobs tests: test_worker DATABASE.
#include "common/base/status.h"
#include "common/jobs/worker.h"

namespace tundish::jobs {
namespace {

absl::Status Echo(JobRun& run) {
  common::v1::GetJobRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  return run.Finish([&](store::Transaction&) -> absl::StatusOr<Outcome> { return Outcome{spec.name()}; });
}

// The first attempt reports its process id, and never ends.
absl::Status HangOnce(JobRun& run) {
  if (run.job().attempts() > 1) return Echo(run);
  run.Report(0.5, absl::StrCat(getpid()));
  absl::SleepFor(absl::InfiniteDuration());
  return absl::OkStatus();
}

absl::Status Run(const std::string& location) {
  ASSIGN_OR_RETURN(const auto database, store::Database::Open(location, "test"));
  ASSIGN_OR_RETURN(const JobStore store, JobStore::Open(*database, "test"));
  return Work(store, {{"echo", Echo},
                      {"hang once", HangOnce},
                      {"fail", [](JobRun&) { return absl::InvalidArgumentError("bad data"); }},
                      {"crash", [](JobRun&) -> absl::Status { _exit(9); }}});
}

}  // namespace
}  // namespace tundish::jobs

int main(int, char** argv) { return tundish::jobs::Run(argv[1]).ok() ? 0 : 1; }
