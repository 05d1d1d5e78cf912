// A table of executed routes, read and checked.
#pragma once

#include "services/route/grades.h"
#include "services/route/plant.h"

namespace tundish::route {

struct History {
  // Rows from `first_lenient_row` on come from recorded outcomes, and a fault in one is no error.
  static absl::StatusOr<History> Read(const datasets::Frame& frame, const v1::RouteSettings& settings,
                                      int first_lenient_row = INT32_MAX);

  // Its settings, columns, outcome, classes, plant and counts.
  v1::RouteCard card;
  Plant plant;
  // Only those that have an outcome; the next three have an entry for each.
  std::vector<Unit> units;
  std::vector<double> outcomes;
  Grades grades;
  // Numbered in the order of their first units.
  std::vector<int> groups;
  // For the card's notes.
  std::vector<std::string> cautions;
};

// Fails if rows that are to be added to a history have a fault that would stop training.
absl::Status CheckRows(const datasets::Frame& frame, const v1::RouteSettings& settings);

}  // namespace tundish::route
