// Improving a tree that has been grown. `rewards` is [rows, labels]: what each row earns under each label.
#pragma once

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// Growing sees one level ahead. This fits each split again now that its subtrees exist: a row wants the side
// where it earns more, by as much as it earns more there. A split changes only if that earns more in all.
void Refit(ObliqueTree& tree, const Matrix& x, const Matrix& rewards, const TreeOptions& options,
           double cost_of_a_term);

// Gives each node the label that earns most, and prunes the leaves that do not earn their cost.
void Settle(ObliqueTree& tree, const Matrix& x, const Matrix& rewards, double cost_of_a_leaf);

}  // namespace tundish::route
