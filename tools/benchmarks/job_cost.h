#pragma once

#include <future>

#include "common/base/status.h"
#include "tests/support/processes.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {

struct JobCost {
  double seconds, peak_gib;
};

// Of the workers that `service` starts while `command` runs.
inline absl::StatusOr<JobCost> CostOfJob(int service, absl::FunctionRef<absl::Status()> command) {
  auto running = std::async(std::launch::async, [&] { return Seconds(command); });
  int64_t peak = 0;
  while (running.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
    for (const int worker : test::ChildrenOf(service))
      peak = std::max(peak, test::StatusNumber(worker, "VmHWM"));
  }
  ASSIGN_OR_RETURN(const double seconds, running.get());
  if (peak == 0 && seconds > 1) return absl::InternalError("no worker was seen");
  return JobCost{seconds, peak / 1048576.0};
}

}  // namespace tundish::bench
