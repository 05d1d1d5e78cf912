#pragma once

#include "services/route/method/oblique_tree.h"

namespace tundish::route {

// The units that passed one fork.
struct Choices {
  Choices Select(const Rows& rows) const {
    return {x(rows, Eigen::placeholders::all), learning::Take(taken, rows), y(rows),
            learning::Take(groups, rows), routes};
  }
  Rows RowsOn(int route) const {
    Rows rows;
    for (int row = 0; row < taken.size(); ++row) {
      if (taken[row] == route) rows.push_back(row);
    }
    return rows;
  }

  // [units, inputs]: what was known there. Nothing is missing.
  Matrix x;
  // Each unit's route, below `routes`.
  std::vector<int> taken;
  // How it turned out. Higher is better.
  Vector y;
  std::vector<int> groups;
  int routes = 0;
};

}  // namespace tundish::route
