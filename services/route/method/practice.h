// How the operators have chosen, and so where history can speak for a route.
#pragma once

#include "common/learning/linear.h"
#include "services/route/method/choices.h"

namespace tundish::route {

struct Practice {
  // Why history cannot speak for a route: the input in which the unit is beyond all that the route has
  // carried, or one of these.
  static constexpr int kCarried = -1, kHardlyEver = -2;

  // `held_out` gets each unit's Chances from a fit without its fold.
  static Practice Fit(const Choices& choices, std::span<const int> folds, Matrix& held_out);

  // [units, routes]: the probability that the operators send a unit down a route.
  Matrix Chances(const Matrix& x) const { return Smoothed(model.Probabilities(x)); }
  Matrix Smoothed(const Matrix& probabilities) const {
    return ((1 - at_random) * probabilities).rowwise() + at_random * shares;
  }
  int Objection(const float* x, int route, float chance) const;

  learning::Logistic model;
  // Each route's share of the units, and the share of choices that ignore the unit.
  Eigen::RowVectorXf shares;
  float at_random = 0;
  // For each route: units with a lower chance have hardly ever taken it.
  Eigen::RowVectorXf least_chance;
  // [routes, inputs]: a route's limits, which are infinite unless many units beyond them all went other ways.
  Matrix lowest, highest;
};

}  // namespace tundish::route
