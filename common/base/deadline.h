#pragma once

#include <absl/time/clock.h>

namespace tundish {

// The time at which `share` of what is left until `deadline` has gone.
inline absl::Time PartWay(absl::Time deadline, double share) {
  const absl::Time now = absl::Now();
  return now + (deadline - now) * share;
}

}  // namespace tundish
