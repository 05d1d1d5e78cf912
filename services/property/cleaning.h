// Faults in training rows. A bad input becomes a missing one; a row goes only if it has no result or says
// nothing new.
#pragma once

#include <map>
#include <vector>

#include "common/datasets/frame.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

struct Cleaned {
  // The frame's rows that stay.
  std::vector<int> rows;
  // By the target's column: its value in each row of the frame, NaN where it has none that can be used.
  std::map<int, std::vector<double>> targets;
};

// Reports to `card`, whose columns have their roles. Marks those in which 0 is a sensor that was off.
Cleaned Clean(const datasets::Frame& frame, v1::PropertyCard& card);

// A number input's cell as the model takes it: NaN if it is missing or impossible.
float InputValue(const v1::ColumnReport& column, double number);

}  // namespace tundish::property
