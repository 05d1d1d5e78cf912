#pragma once

#include <absl/status/statusor.h>

#include "common/base/files.h"

namespace tundish::test {

// A run of loopback ports that are free, and that no other test takes while this exists.
struct FreePorts {
  static constexpr int kCount = 20;
  static absl::StatusOr<FreePorts> Reserve();

  int first;
  FileLock reservation;
};

}  // namespace tundish::test
