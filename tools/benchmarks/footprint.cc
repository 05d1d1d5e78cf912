// What the suite costs before it has done anything.
#include "common/base/services.h"
#include "common/base/status.h"
#include "tests/support/processes.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

absl::Status Footprint() {
  ASSIGN_OR_RETURN(const double help,
                   MedianSeconds(31, [] { return test::RunProgram({"tundish", "--help"}).status(); }));
  Report({.what = "tundish --help", .unit = "ms", .tundish = 1e3 * help});
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  std::vector<double> starts(5);
  for (double& seconds : starts) {
    stack->supervisor().Stop(SIGTERM, absl::Seconds(30));
    ASSIGN_OR_RETURN(seconds, Seconds([&] { return stack->Restart(); }));
  }
  Report({.what = "tundish up, until all eight answer", .unit = "s", .tundish = Median(starts)});

  std::map<std::string_view, int> pids;
  for (const std::string_view process : kProcesses) {
    ASSIGN_OR_RETURN(pids[process], stack->PidOf(process));
  }
  const auto cpu_seconds = [&] {
    double sum = 0;
    for (const auto& [process, pid] : pids) sum += test::CpuSecondsOf(pid);
    return sum;
  };
  const double before = cpu_seconds();
  absl::SleepFor(absl::Seconds(10));
  Report({.what = "all eight when idle, of a core", .unit = "%", .tundish = 10 * (cpu_seconds() - before)});
  double all = 0;
  for (const auto& [process, pid] : pids) {
    const double own = test::StatusNumber(pid, "RssAnon") / 1024.0;
    all += own;
    Report({.what = absl::StrCat(process, " when idle, its own"), .unit = "MiB", .tundish = own});
    Report({.what = "  with the libraries that it shares",
            .unit = "MiB",
            .tundish = test::StatusNumber(pid, "VmRSS") / 1024.0});
  }
  Report({.what = "all eight, their own", .unit = "MiB", .tundish = all});
  return absl::OkStatus();
}

const bool registered = Register("footprint", Footprint);

}  // namespace
}  // namespace tundish::bench
