#pragma once

#include <Eigen/Core>

namespace tundish::learning {

// [rows, columns], a row's values side by side. NaN is a missing value.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace tundish::learning
