#pragma once

#include <span>
#include <vector>

#include "services/graph/ontology/meanings.h"

namespace tundish::graph {

// Entities that all reach each other.
struct Tangle {
  int size = 0;
  // A shortest cycle through one of them.
  std::vector<Step> cycle;
};

// The tangles of two entities or more that `next` reaches from `starts`: Tarjan's algorithm, without
// recursion.
std::vector<Tangle> FindTangles(const snapshot::Snapshot& graph, std::span<const EntityId> starts,
                                absl::FunctionRef<std::vector<Step>(EntityId)> next);

}  // namespace tundish::graph
