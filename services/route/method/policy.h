// Which route a unit should take, of those on offer.
#pragma once

#include "services/route/method/choices.h"

namespace tundish::route {

// A bit for each route.
using RouteSet = uint32_t;
inline bool Has(RouteSet routes, int route) { return (routes >> route & 1) != 0; }

// The route of the set, which is not empty, with the greatest value.
int BestOf(RouteSet routes, const Eigen::Ref<const Eigen::RowVectorXf>& values);

struct Policy {
  // What the units of a fork tell about the routes that they did not take. All are for the same units.
  struct Evidence {
    // [units, routes]
    Matrix expected;
    // The held-out error of `expected` on the route taken, times the unit's InverseChance.
    Vector weighted_errors;
    std::vector<RouteSet> carried;
  };
  struct Pick {
    int route = 0;
    int leaf = 0;
    // False if the leaf's route is not on offer, or is clearly not the best for this unit.
    bool by_rule = true;
  };

  // A tree of routes, whose leaves take the best mean doubly robust score.
  static Policy Fit(const Choices& choices, const Evidence& evidence, const TreeOptions& options);
  // The paper's: a tree of the outcome's `classes`, with a column for each route after the inputs. A unit
  // takes the route that leads it to the leaf with the best mean outcome.
  static Policy FitOnClasses(const Choices& choices, std::span<const int> classes, const TreeOptions& options,
                             uint32_t seed);

  // Adds the leaf's corrections to `expected`.
  Pick Choose(std::span<const float> x, RouteSet offered, Eigen::RowVectorXf& expected) const;

  // A leaf's values are its corrections, one for each route, or with classes its mean outcome.
  ObliqueTree tree;
  bool on_classes = false;
  // By how much another route must be expected to beat the leaf's.
  float margin = 0;
};

// The row that a tree of classes is asked about.
std::vector<float> WithRoute(std::span<const float> x, int route, int routes);

}  // namespace tundish::route
