// How often the planted cause of a simulated defect is ranked first, through a stack's services.
#pragma once

#include <vector>

#include "tests/support/stack.h"

namespace tundish::test {

struct PlantedTrial {
  uint32_t seed = 0;
  int heats = 0;
  // Cases of the other causes are dropped until each defect's commonest has about this share.
  double commonest_share = 0;
  // Confirmed cases for each defect, from other heats, after which it is scored again. Ascending.
  std::vector<int> confirmed;
  // False for a graph of causes alone.
  bool has_signs = true;
};

// Shares of the cases, from 0 to 1.
struct PlantedScores {
  int cases = 0;
  double graph_alone = 0, with_readings = 0;
  std::vector<double> with_confirmed;
};

// A third of the caster's readings is missing. The graph is the demo's, but with the frequencies of the
// causes among the scored cases for weights. `stack` has `graph` and `diagnosis`.
absl::StatusOr<PlantedScores> ScorePlantedCauses(const Stack& stack, const PlantedTrial& trial);

}  // namespace tundish::test
