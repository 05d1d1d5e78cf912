#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>

#include "services/graph/units/unit_store.h"

namespace tundish::graph::units {

// From the least to the greatest change.
enum class Change { kUnchanged, kUpdated, kCreated };

// The changes of one write transaction. Nothing is written before Flush.
class UnitWriter {
 public:
  explicit UnitWriter(store::Transaction& transaction) : transaction_(transaction), store_(transaction) {}

  // Loads these units in a few queries, which spares Add one for each.
  absl::Status Fetch(const Ids& ids);

  // `report` is clean. INVALID_ARGUMENT leaves everything as it was, so that the caller may go on.
  absl::Status Add(const Unit& report, bool replace = false);

  // Returns how many there were.
  absl::StatusOr<int> Delete(const Ids& ids);

  // Tells of each unit that was reported, or made because it was named as a parent.
  absl::Status Flush(absl::FunctionRef<void(const std::string& id, Change)> tell);

 private:
  // Null if there is no such unit. It must have been fetched.
  const Unit* Current(const std::string& id) const;
  absl::Status CheckAncestry(const Unit& unit);

  store::Transaction& transaction_;
  UnitStore store_;
  UnitsById stored_;
  absl::flat_hash_set<std::string> fetched_;
  // Null for one that is deleted. In order, since the indexes take sorted rows faster.
  absl::btree_map<std::string, std::unique_ptr<Unit>> written_;
};

// Its own and its parents'.
void AddIdsOf(const Unit& report, Ids& ids);

void Count(Change change, v1::UnitChanges& changes);

}  // namespace tundish::graph::units
