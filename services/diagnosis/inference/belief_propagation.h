// Approximate inference in bounded time: loopy belief propagation.
#pragma once

#include <cstdint>
#include <memory>

#include "services/diagnosis/inference/factors.h"

namespace tundish::diagnosis {

// It makes at most 60 sweeps over the factors. It is exact where they form no loop.
std::unique_ptr<const Inference> PropagateBeliefs(FactorGraph graph);

// A junction tree if that fits `most_cells`, else belief propagation.
std::unique_ptr<const Inference> BestInference(FactorGraph graph, int64_t most_cells);

}  // namespace tundish::diagnosis
