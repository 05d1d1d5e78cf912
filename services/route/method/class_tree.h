// A tree that tells classes apart.
#pragma once

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// The examples have no weights. With kGini the tree is pruned and refitted, and its shrinkage is chosen by
// cross-validation that keeps each of `groups` together.
ObliqueTree FitClassTree(const Examples& examples, std::span<const int> groups, TreeOptions options,
                         uint32_t seed);

}  // namespace tundish::route
