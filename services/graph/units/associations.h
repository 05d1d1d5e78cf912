// Which conditions go with a defect more often than chance explains.
#pragma once

#include <absl/container/btree_map.h>

#include <string>
#include <vector>

#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph::units {

// Units in order of time. Rows are places in the first two vectors, and every list of them ascends.
struct Population {
  std::vector<bool> defective;
  // Numbered from 0.
  std::vector<int> heat;
  int heats = 0;

  struct Reading {
    std::vector<int> rows;
    std::vector<double> values;
  };
  absl::btree_map<std::string, Reading> readings;
  // Rows by attribute and value.
  absl::btree_map<std::string, absl::btree_map<std::string, std::vector<int>>> attributes;
  // Rows by machine. A unit that names no machine at all is not known to have missed any.
  absl::btree_map<std::string, std::vector<int>> machines;
};

// Fills in the associations, their proposals and the counts; `response` names the defect. Conditions are each
// machine, each value of an attribute, and the highest and lowest twentieth and fifth of each reading.
void FindAssociations(const Population& population, v1::FindAssociationsResponse& response);

}  // namespace tundish::graph::units
