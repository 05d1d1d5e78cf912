// Entities that may be one thing. No pair is compared that a shared key has not brought together: each name
// is looked up as it would be with its typos mended and its abbreviations spelled out.
#pragma once

#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::graph {

struct Duplicate {
  snapshot::EntityId kept;
  snapshot::EntityId merged;
  // From 0 to 1.
  double score;
  std::string why;
};

// Best first. An entity is merged in one of them at most, and none is kept that another merges.
std::vector<Duplicate> FindDuplicates(const snapshot::Snapshot& graph, double min_score);

}  // namespace tundish::graph
