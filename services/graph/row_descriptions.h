#pragma once

#include <absl/container/flat_hash_map.h>

#include "services/graph/draft.h"
#include "services/graph/layout.h"

namespace tundish::graph {

// Drafts what the rows of a file say about entities, each thing once.
class RowDescriptions {
 public:
  // With `again`, the graph has had this very file, and what it still says is not said again.
  RowDescriptions(const Layout& layout, bool again, Draft& draft)
      : layout_(layout), again_(again), draft_(draft) {}

  // False if the row names no entity.
  absl::StatusOr<bool> Add(const RowCells& cells);
  // Returns how many entities were described.
  absl::StatusOr<int> Finish();

 private:
  struct Noted {
    size_t last_said = 0;
    // Of the first rule that gives it a type, as a name may stand under both "defect" and "cause".
    const EntityColumns* typed_by = nullptr;
    bool described = false;
  };

  absl::Status Say(EntityId entity, v1::EntityDescription said);

  const Layout& layout_;
  const bool again_;
  Draft& draft_;
  absl::flat_hash_map<EntityId, Noted> noted_;
};

}  // namespace tundish::graph
