// Bayesian networks in the Bayesian Interchange Format.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>
#include <vector>

#include "services/diagnosis/inference/factors.h"

namespace tundish::diagnosis {

struct BayesianNetwork {
  struct Variable {
    std::string name;
    std::vector<std::string> states;
  };

  std::vector<Variable> variables;
  // Factor i is over variable i's parents, then variable i.
  FactorGraph graph;
};

// An error names its line. Rows of probabilities that sum to within 0.02 of 1 are scaled to 1.
absl::StatusOr<BayesianNetwork> ParseBif(std::string_view text);

}  // namespace tundish::diagnosis
