// What a unit is expected to earn on each route.
#pragma once

#include <absl/status/statusor.h>

#include "common/learning/forest.h"
#include "common/learning/linear.h"
#include "services/route/method/choices.h"

namespace tundish::route {

// The sum of three parts, each fitted to what those before it leave: straight lines by ridge regression, a
// few curves chosen stepwise, and boosted trees. Routes share what the material does to all of them.
struct OutcomeModel {
  // A function of the scaled inputs. The input after the last is their projection on `direction`.
  struct Feature {
    enum Shape { kConstant, kLine, kHinge, kStep, kProduct };

    Shape shape = kConstant;
    int input = 0, other_input = 0;
    float knot = 0;
  };

  static absl::StatusOr<OutcomeModel> Fit(const Choices& choices, bool with_trees, uint32_t seed);

  // Each [units, routes].
  std::array<Matrix, 3> Parts(const Matrix& x) const;
  Matrix Sum(const std::array<Matrix, 3>& parts) const {
    return parts[0] + curve_share * parts[1] + tree_share * parts[2];
  }
  Matrix Predict(const Matrix& x) const { return Sum(Parts(x)); }

  learning::Scaling scaling;
  // What the inputs do on every route, such as how hard the material is.
  Vector direction;
  std::vector<Feature> features;
  // [routes, features]
  Matrix lines, curves;
  // One for each route, or none.
  std::vector<learning::Forest> trees;
  // How far the last two parts are believed, from 0 to 1.
  float curve_share = 1, tree_share = 1;
};

}  // namespace tundish::route
