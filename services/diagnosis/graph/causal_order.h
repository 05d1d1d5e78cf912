// A Bayesian network has no cycles, and a plant's graph may.
#pragma once

#include <vector>

namespace tundish::diagnosis {

struct CausalLink {
  int from = 0, to = 0;
  double strength = 0;
};

struct CausalOrder {
  // The causes, each after its own causes, and then the rest.
  std::vector<int> nodes;
  // Between places in `nodes`, ordered by their first ends.
  std::vector<CausalLink> links;
  // As they were given: the weakest link of each cycle.
  std::vector<CausalLink> cut;
};

// Every link starts at a cause.
CausalOrder OrderByCause(const std::vector<bool>& is_cause, const std::vector<CausalLink>& links);

}  // namespace tundish::diagnosis
