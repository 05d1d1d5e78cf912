// The last round that each unfinished mining job completed.
#pragma once

#include "common/jobs/job_store.h"
#include "services/reasoning_evaluator/mining/mining.h"

namespace tundish::reasoning_evaluator {

// Cheap to copy and safe to share between threads.
class Checkpoints {
 public:
  static absl::StatusOr<Checkpoints> Open(jobs::JobStore jobs);

  // Without rounds if there is none.
  absl::StatusOr<MiningState> Load(const std::string& job, const links::LinkData& data) const;
  absl::Status Save(const std::string& job, const MiningState& state) const;
  // Drops those of jobs that have ended.
  absl::Status Sweep() const;

 private:
  explicit Checkpoints(jobs::JobStore jobs) : jobs_(std::move(jobs)) {}

  jobs::JobStore jobs_;
};

}  // namespace tundish::reasoning_evaluator
