// The paper's searches for the best way to put a node's classes into two groups.
#pragma once

#include <absl/functional/function_ref.h>

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// A bit for each class in the second group. Neither group is empty.
using Grouping = uint32_t;

// Calls `score` for the groupings that the search looks at; a higher score is better. `sizes` has each
// class's rows, and `products` the scalar products of the classes' centres.
void SearchGroupings(Search search, const Eigen::VectorXd& sizes, const Eigen::MatrixXd& products,
                     absl::FunctionRef<double(Grouping)> score);

// The weight of each class's centre in the second group's centre less the first's.
Eigen::VectorXd ContrastOf(Grouping grouping, const Eigen::VectorXd& sizes);

}  // namespace tundish::route
