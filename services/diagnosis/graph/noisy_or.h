// The probabilities of a fault graph's causes, given some of its signs.
#pragma once

#include <cstdint>

#include "services/diagnosis/graph/fault_graph.h"

namespace tundish::diagnosis {

// For each case it cuts out the part of the graph that bears on the candidates, which are the causes with a
// path to a sign that is present, and compiles that alone. Signs that were not observed drop out, and absent
// ones only weigh on each cause apart, so the cost depends on the signs that are present.
class NoisyOrReasoner final : public Reasoner {
 public:
  // About 20 ms.
  static constexpr int64_t kMostExactCells = 4'000'000;

  explicit NoisyOrReasoner(FaultGraph graph, int64_t most_exact_cells = kMostExactCells)
      : graph_(std::move(graph)), most_exact_cells_(most_exact_cells) {}

  absl::StatusOr<Belief> Infer(const Observation& seen) const override;
  std::vector<Check> Checks(const Observation& seen, const Belief& belief) const override;

  const FaultGraph& graph() const { return graph_; }

 private:
  // Of the causes that are `wanted`, which has a flag for each node.
  absl::StatusOr<Belief> Posteriors(const Observation& seen, const std::vector<char>& wanted) const;

  const FaultGraph graph_;
  const int64_t most_exact_cells_;
};

}  // namespace tundish::diagnosis
