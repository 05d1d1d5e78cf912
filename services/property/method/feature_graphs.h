// The paper's candidate graphs over a model's inputs.
#pragma once

#include <string_view>

#include "services/property/method/gcn/optimiser.h"
#include "services/property/method/training_set.h"

namespace tundish::property {

struct GraphCandidate {
  std::string_view name;
  // For each cluster.
  std::vector<gcn::Graph> graphs;
};

// All chain the process values in order, and join DF and VF to the coiling temperature. They differ in the
// elements that a metallurgy variable is joined to: those in its formula, or the three, two or one that it
// correlates with most in the cluster. Without such variables there is one candidate.
// `nodes` describes the columns of `examples.x`.
std::vector<GraphCandidate> CandidateGraphs(std::span<const Input> nodes, const gcn::Examples& examples,
                                            int clusters);

}  // namespace tundish::property
