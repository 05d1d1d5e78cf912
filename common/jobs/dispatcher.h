#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "common/base/periodic.h"
#include "common/base/subprocess.h"
#include "common/jobs/job_store.h"
#include "common/server/process.h"

namespace tundish::jobs {

struct DispatcherOptions {
  // The worker's file and its arguments, from the program's name on.
  std::string executable = "/proc/self/exe";
  std::vector<std::string> arguments;
  int workers = 1;
  // How long the job of a dispatcher that died waits before another takes it.
  absl::Duration lease = absl::Seconds(10);
  absl::Duration keep_ended = absl::Hours(24 * 90);

  static DispatcherOptions Of(const server::Process& process);
};

// Runs queued jobs, each in a low-priority child process, while it exists. Its end hands running jobs back.
class Dispatcher {
 public:
  Dispatcher(JobStore store, DispatcherOptions options, server::Metrics& metrics);
  ~Dispatcher();

 private:
  struct Running {
    Lease lease;
    Subprocess worker;
    absl::Time renewed;
  };

  absl::Status Tend();
  // False once the worker is done with.
  bool Watch(Running& running);
  absl::Status KeepHouse();

  const JobStore store_;
  const DispatcherOptions options_;
  server::Metrics& metrics_;
  std::list<Running> running_;
  absl::Time counted_ = absl::InfinitePast();
  absl::Time pruned_ = absl::InfinitePast();
  absl::Status last_status_;
  std::optional<Periodic> thread_;
};

}  // namespace tundish::jobs
