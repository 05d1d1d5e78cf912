// An order in which to sum variables out that keeps the tables on the way small.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "services/diagnosis/inference/factors.h"

namespace tundish::diagnosis {

struct Elimination {
  int variable = 0;
  // Those that share a table with it when its turn comes, ascending.
  Variables neighbours;
};

// Greedy: next is the variable whose neighbours lack the fewest links among themselves, weighted by their
// states. Nothing, and early, if a table would have more than `most_cells`.
std::optional<std::vector<Elimination>> ChooseElimination(const FactorGraph& graph, int64_t most_cells);

}  // namespace tundish::diagnosis
