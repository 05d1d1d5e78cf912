#pragma once

#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::snapshot {

// A step to `edge->other`.
struct Hop {
  const Edge* edge;
  // True if the step goes from the fact's head to its tail.
  bool forward;
};

// Up to `limit` of the shortest paths, along facts in either direction; none if they are longer than
// `max_hops`.
std::vector<std::vector<Hop>> ShortestPaths(const Snapshot& snapshot, EntityId start, EntityId end,
                                            int max_hops, int limit);

}  // namespace tundish::snapshot
