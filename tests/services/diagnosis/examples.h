// Simulated networks, graphs and cases. The benchmarks use them too.
#pragma once

#include <random>
#include <vector>

#include "common/table/table.h"
#include "services/diagnosis/graph/fault_graph.h"
#include "services/diagnosis/inference/factors.h"

namespace tundish::test {

// A state for each variable of a Bayesian network, drawn from it.
std::vector<int> DrawStates(const diagnosis::FactorGraph& network, std::mt19937& random);

// The same with about half of the variables that have no children, and no others.
std::vector<int> DrawEvidence(const diagnosis::FactorGraph& network, std::mt19937& random);

// Each cause has `signs_each` of the signs, and every fourth has a cause among the 40 before it.
diagnosis::stored::FaultGraph RandomFaultGraph(int causes, int signs, int signs_each, std::mt19937& random);

// As triples, with "cause N" and "sign N" for node N.
absl::StatusOr<Table> TriplesOf(const diagnosis::stored::FaultGraph& graph);

// Whether each node is present when `cause` is, and no other cause comes about by itself.
std::vector<float> DrawFault(const diagnosis::FaultGraph& graph, int cause, std::mt19937& random);

}  // namespace tundish::test
