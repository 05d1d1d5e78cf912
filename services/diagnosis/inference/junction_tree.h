// Exact inference: Hugin's propagation on a tree of cliques.
#pragma once

#include <cstdint>
#include <memory>

#include "services/diagnosis/inference/factors.h"

namespace tundish::diagnosis {

// Null if it would visit more than `most_cells` table cells in each direction, which also bounds its memory.
std::unique_ptr<const Inference> CompileJunctionTree(const FactorGraph& graph, int64_t most_cells);

}  // namespace tundish::diagnosis
