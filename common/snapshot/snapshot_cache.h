#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <memory>
#include <mutex>
#include <string>

#include "common/snapshot/snapshot.h"

namespace tundish::snapshot {

// The latest known snapshot of each graph. Reading never waits for an update. Safe to share between threads.
class SnapshotCache {
 public:
  // Revision 0 if there is none.
  SnapshotPtr Get(const std::string& graph) const;

  std::vector<std::string> Names() const;
  void Forget(const std::string& graph);

  // Replaces the graph's snapshot with what `advance` makes of it. Updates of one graph take turns.
  absl::StatusOr<SnapshotPtr> Update(const std::string& graph,
                                     absl::FunctionRef<absl::StatusOr<SnapshotPtr>(SnapshotPtr)> advance);

 private:
  struct Slot {
    std::mutex updating;
    // Both guarded by mutex_.
    SnapshotPtr snapshot;
    int updaters = 0;
  };

  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, std::unique_ptr<Slot>> slots_;
};

}  // namespace tundish::snapshot
