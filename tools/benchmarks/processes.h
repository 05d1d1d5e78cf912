// What the kernel tells of a service and of its jobs' workers.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <string>

#include "common/base/status.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {

// A number from a process's status; 0 if the process has gone.
inline int64_t StatusNumber(const std::filesystem::path& process, std::string_view key) {
  std::ifstream status(process / "status");
  int64_t number = 0;
  for (std::string word; status >> word;) {
    if (word == key && status >> number) break;
  }
  return number;
}

// The most that any of its running children has held, in KiB.
inline int64_t PeakOfChildren(int parent) {
  int64_t peak = 0;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    if (StatusNumber(process, "PPid:") == parent) peak = std::max(peak, StatusNumber(process, "VmHWM:"));
  }
  return peak;
}

struct JobCost {
  double seconds, peak_gib;
};

// Of the workers that `service` starts while `command` runs.
inline absl::StatusOr<JobCost> CostOfJob(int service, absl::FunctionRef<absl::Status()> command) {
  auto running = std::async(std::launch::async, [&] { return Seconds(command); });
  int64_t peak = 0;
  while (running.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout)
    peak = std::max(peak, PeakOfChildren(service));
  ASSIGN_OR_RETURN(const double seconds, running.get());
  if (peak == 0 && seconds > 1) return absl::InternalError("no worker was seen");
  return JobCost{seconds, peak / 1048576.0};
}

// Its own so far, and those of its children that have ended.
inline double CpuSecondsOf(int pid) {
  constexpr int kFirstField = 14, kLastField = 17;
  std::ifstream stat(std::filesystem::path("/proc") / std::to_string(pid) / "stat");
  double ticks = 0;
  std::string word;
  for (int field = 1; field <= kLastField && stat >> word; ++field)
    ticks += field >= kFirstField ? std::stod(word) : 0;
  return ticks / sysconf(_SC_CLK_TCK);
}

}  // namespace tundish::bench
