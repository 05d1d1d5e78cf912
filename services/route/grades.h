// The classes of outcomes, and which units are rejects.
#pragma once

#include "services/route/results.h"

namespace tundish::route {

// Each has one entry for each unit; those of a unit without an outcome mean nothing.
struct Grades {
  std::vector<int> classes, rejected;
};

// Names the classes on the card, and says there what a reject is. Some unit has an outcome.
Grades Grade(const Results& results, v1::RouteCard& card);

}  // namespace tundish::route
