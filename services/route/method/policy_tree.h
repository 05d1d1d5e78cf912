// A small tree whose leaves name routes.
#pragma once

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// `rewards` is [rows, routes]: what each row is expected to earn on each route. A leaf's label is its route.
ObliqueTree FitPolicyTree(const Matrix& x, const Matrix& rewards, const TreeOptions& options);

// Gives each split's weightiest term the weight 1 and rounds its other numbers, so that the rule which people
// read is the one that decides. Counts the nodes' rows again.
void RoundForReading(ObliqueTree& tree, const Matrix& x);

// To the nearest multiple of the power of ten at or below `precision`, which is above 0.
double RoundedTo(double number, double precision);

}  // namespace tundish::route
