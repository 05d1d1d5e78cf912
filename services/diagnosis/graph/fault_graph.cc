#include "services/diagnosis/graph/fault_graph.h"

#include <algorithm>

namespace tundish::diagnosis {

absl::StatusOr<FaultGraph> FaultGraph::Load(const stored::FaultGraph& stored) {
  const auto is_open = [](double probability) { return probability > 0 && probability < 1; };
  FaultGraph graph;
  graph.causes_ = stored.causes();
  graph.children_.resize(stored.nodes_size());
  bool sound = stored.causes() > 0 && stored.causes() <= stored.nodes_size();
  for (const stored::Node& node : stored.nodes()) {
    const int own = graph.nodes();
    graph.leaks_.push_back(node.leak());
    std::vector<Link>& parents = graph.parents_.emplace_back();
    sound = sound && is_open(node.leak()) && node.parents_size() == node.strengths_size();
    for (int i = 0; sound && i < node.parents_size(); ++i) {
      const Link link = {node.parents(i), node.strengths(i)};
      sound = link.other > (i == 0 ? -1 : parents.back().other) &&
              link.other < std::min(own, graph.causes_) && is_open(link.strength);
      parents.push_back(link);
      if (sound) graph.children_[link.other].push_back({own, link.strength});
    }
  }
  if (!sound) return absl::DataLossError("its network is damaged");
  return graph;
}

void FaultGraph::MarkAncestors(std::vector<char>& marked) const {
  for (int node = nodes() - 1; node >= 0; --node) {
    if (!marked[node]) continue;
    for (const Link& parent : parents_[node]) marked[parent.other] = true;
  }
}

void FaultGraph::MarkDescendants(std::vector<char>& marked) const {
  for (int node = 0; node < causes_; ++node) {
    if (!marked[node]) continue;
    for (const Link& child : children_[node]) marked[child.other] = true;
  }
}

std::vector<double> FaultGraph::PathScores(int cause, std::vector<int>* via) const {
  std::vector<double> scores(nodes());
  if (via != nullptr) via->assign(nodes(), -1);
  scores[cause] = 1;
  for (int node = cause; node < causes_; ++node) {
    if (scores[node] == 0) continue;
    for (const auto& [child, strength] : children_[node]) {
      if (scores[node] * strength <= scores[child]) continue;
      scores[child] = scores[node] * strength;
      if (via != nullptr) (*via)[child] = node;
    }
  }
  return scores;
}

Match MatchOf(const FaultGraph& graph, int cause, const Observation& seen) {
  std::vector<int> via;
  const std::vector<double> scores = graph.PathScores(cause, &via);
  Match match;
  double shared = 0, expected = 0, present = 0;
  int end = -1;
  for (int node = 0; node < graph.nodes(); ++node) {
    if (node == cause || std::isnan(seen.signs[node])) continue;
    shared += scores[node] * seen.signs[node];
    expected += scores[node] * scores[node];
    present += seen.signs[node];
    if (seen.signs[node] == 1 && scores[node] > match.path_score) match.path_score = scores[end = node];
  }
  for (; end >= 0; end = via[end]) match.path.push_back(end);
  std::ranges::reverse(match.path);
  match.cosine = shared > 0 ? shared / std::sqrt(expected * present) : 0;
  return match;
}

}  // namespace tundish::diagnosis
