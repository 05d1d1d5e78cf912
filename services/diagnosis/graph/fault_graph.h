// Faults and their signs as a noisy-OR network, and the paths through it.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "services/diagnosis/reasoner.h"
#include "services/diagnosis/stored_model.pb.h"

namespace tundish::diagnosis {

// Node i is the catalogue's sign i and, if it is below `causes()`, its cause i. Immutable.
class FaultGraph {
 public:
  struct Link {
    int other = 0;
    double strength = 0;
  };

  // DATA_LOSS unless every node comes after its parents, which are causes, and has probabilities above 0 and
  // below 1.
  static absl::StatusOr<FaultGraph> Load(const stored::FaultGraph& stored);

  int nodes() const { return leaks_.size(); }
  int causes() const { return causes_; }
  double Leak(int node) const { return leaks_[node]; }
  // Both ascending.
  std::span<const Link> Parents(int node) const { return parents_[node]; }
  std::span<const Link> Children(int node) const { return children_[node]; }

  // Each adds to `marked`, which has a flag for each node.
  void MarkAncestors(std::vector<char>& marked) const;
  void MarkDescendants(std::vector<char>& marked) const;

  // For each node, the greatest product of strengths along a path from `cause` to it; 0 without one. `via`,
  // if given, gets each node's parent on that path.
  std::vector<double> PathScores(int cause, std::vector<int>* via = nullptr) const;

 private:
  int causes_ = 0;
  std::vector<double> leaks_;
  std::vector<std::vector<Link>> parents_, children_;
};

// How the subgraph below a cause matches what was seen.
struct Match {
  // The strongest path from the cause to a sign that is present, both included. Empty without one.
  std::vector<int> path;
  double path_score = 0;
  // Between its path scores and the presence of signs, over those that were observed.
  double cosine = 0;
};
Match MatchOf(const FaultGraph& graph, int cause, const Observation& seen);

}  // namespace tundish::diagnosis
