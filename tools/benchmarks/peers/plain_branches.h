// KGTBRN's scorer beside its plain forward pass in LibTorch, on one thread and with random parameters.
#pragma once

#include <absl/status/statusor.h>

namespace tundish::bench {

struct BranchTimes {
  double fused_seconds = 0, plain_seconds = 0;
};

// Of one query against every entity. Fails if the two give different scores.
absl::StatusOr<BranchTimes> TimeBranchesOf(int entities, bool capsule);

}  // namespace tundish::bench
