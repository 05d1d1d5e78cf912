#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "common/snapshot/adjacency.h"

namespace tundish::snapshot {

// Which entities are one. Immutable.
class Merges {
 public:
  struct Entry {
    int revision;
    EntityId kept;
    EntityId merged;
  };

  // In the order in which they were made. An entry joins whatever its two entities are part of by then.
  explicit Merges(std::vector<Entry> entries = {});

  const std::vector<Entry>& entries() const { return entries_; }

  // The entity itself, unless it was merged into another.
  EntityId Survivor(EntityId entity) const {
    const auto found = survivors_.find(entity);
    return found == survivors_.end() ? entity : found->second;
  }
  // The others that `survivor` stands for.
  std::span<const EntityId> Members(EntityId survivor) const;

 private:
  std::vector<Entry> entries_;
  absl::flat_hash_map<EntityId, EntityId> survivors_;
  absl::flat_hash_map<EntityId, std::vector<EntityId>> members_;
};

}  // namespace tundish::snapshot
