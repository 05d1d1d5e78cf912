#include "common/snapshot/snapshot_cache.h"

#include <absl/cleanup/cleanup.h>

namespace tundish::snapshot {

SnapshotPtr SnapshotCache::Get(const std::string& graph) const {
  const std::lock_guard lock(mutex_);
  const auto found = slots_.find(graph);
  return found == slots_.end() || found->second->snapshot == nullptr ? std::make_shared<Snapshot>(graph)
                                                                     : found->second->snapshot;
}

std::vector<std::string> SnapshotCache::Names() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  names.reserve(slots_.size());
  for (const auto& [name, slot] : slots_) names.push_back(name);
  return names;
}

void SnapshotCache::Forget(const std::string& graph) {
  Update(graph, [&](const SnapshotPtr&) -> SnapshotPtr {
    return std::make_shared<Snapshot>(graph);
  }).IgnoreError();
}

absl::StatusOr<SnapshotPtr> SnapshotCache::Update(
    const std::string& graph, absl::FunctionRef<absl::StatusOr<SnapshotPtr>(SnapshotPtr)> advance) {
  std::unique_lock lock(mutex_);
  auto& owned = slots_[graph];
  if (owned == nullptr) owned = std::make_unique<Slot>();
  Slot& slot = *owned;
  ++slot.updaters;
  lock.unlock();
  // Names of graphs that do not exist must not pile up.
  const absl::Cleanup leave = [&] {
    const std::lock_guard relock(mutex_);
    if (--slot.updaters == 0 && slot.snapshot == nullptr) slots_.erase(graph);
  };

  const std::lock_guard turn(slot.updating);
  // Held here, so that a large snapshot is not freed under mutex_.
  const SnapshotPtr current = Get(graph);
  absl::StatusOr<SnapshotPtr> next = advance(current);
  if (next.ok()) {
    const std::lock_guard relock(mutex_);
    slot.snapshot = (*next)->revision() == 0 ? nullptr : *next;
  }
  return next;
}

}  // namespace tundish::snapshot
