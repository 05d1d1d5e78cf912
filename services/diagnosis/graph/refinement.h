// A graph's probabilities, moved towards what past cases show.
#pragma once

#include <span>

#include "services/diagnosis/graph/fault_graph.h"
#include "tundish/diagnosis/v1/card.pb.h"

namespace tundish::diagnosis {

struct GraphCase {
  // As in an Observation.
  std::vector<float> signs;
  // The faults that were confirmed; none for a healthy machine.
  std::vector<int> causes;
  // Cases of one group are held out together.
  int group = 0;
};

// Expectation-maximisation, in which the graph's own values count as a few cases. A confirmed fault rules out
// all others but those above and below it. No link is added or dropped.
absl::StatusOr<stored::FaultGraph> Refine(const stored::FaultGraph& given, std::span<const GraphCase> cases);

// For each of kHiddenShares: how a graph that other groups' cases have refined ranks the first cause of each
// case. Empty if fewer than 10 cases have a fault.
absl::StatusOr<std::vector<v1::HiddenSignScores>> CrossValidate(const stored::FaultGraph& given,
                                                                std::span<const GraphCase> cases,
                                                                uint32_t seed);

}  // namespace tundish::diagnosis
