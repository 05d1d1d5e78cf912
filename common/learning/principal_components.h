#pragma once

#include <vector>

#include "common/learning/matrix.h"

namespace tundish::learning {

struct Projection {
  // [points, components]
  Matrix coordinates;
  // Each component's share of the variance.
  std::vector<double> explained;
};

// Components beyond the points' dimensions are 0.
Projection PrincipalComponents(const Matrix& points, int components);

}  // namespace tundish::learning
