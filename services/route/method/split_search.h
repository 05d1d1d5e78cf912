// The best hyperplane for one node.
#pragma once

#include <optional>

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// Empty if nothing parts the rows' classes. A large node is judged on a sample.
std::optional<Split> FindSplit(const Examples& examples, std::span<const int> rows,
                               const TreeOptions& options);

// The paper's measure of a split, from each side's count of each class: from 0, where the classes have the
// same shares on both sides, to 2, where no class is on both. 0 if a side is empty.
double SeparatingForce(const Eigen::VectorXd& below, const Eigen::VectorXd& above);

}  // namespace tundish::route
