#include "common/snapshot/merges.h"

namespace tundish::snapshot {

Merges::Merges(std::vector<Entry> entries) : entries_(std::move(entries)) {
  for (const Entry& entry : entries_) {
    const EntityId kept = Survivor(entry.kept);
    const EntityId merged = Survivor(entry.merged);
    if (kept == merged) continue;
    std::vector<EntityId> moving = std::move(members_[merged]);
    members_.erase(merged);
    moving.insert(moving.begin(), merged);
    for (const EntityId member : moving) {
      survivors_[member] = kept;
      members_[kept].push_back(member);
    }
  }
}

std::span<const EntityId> Merges::Members(EntityId survivor) const {
  const auto found = members_.find(survivor);
  return found == members_.end() ? std::span<const EntityId>() : found->second;
}

}  // namespace tundish::snapshot
