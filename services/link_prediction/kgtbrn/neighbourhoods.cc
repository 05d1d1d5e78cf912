#include "services/link_prediction/kgtbrn/neighbourhoods.h"

#include <algorithm>

namespace tundish::link_prediction::kgtbrn {

Neighbourhoods::Neighbourhoods(const LinkData& data, int max_edges, std::mt19937_64& random)
    : edges_(data.seen) {
  for (int32_t position = 0; position < data.train.size(); ++position) {
    const Triple& triple = data.train[position];
    for (const bool head : {false, true}) {
      const Query query = triple.Ask(head);
      edges_[query.entity].push_back({triple.Answer(head), query.directed_relation(), position});
    }
  }
  for (std::vector<Edge>& edges : edges_) {
    if (edges.size() <= max_edges) continue;
    std::ranges::shuffle(edges, random);
    edges = std::vector(edges.begin(), edges.begin() + max_edges);
  }
}

Subgraph Neighbourhoods::Around(std::span<const int64_t> wanted,
                                const absl::flat_hash_set<int32_t>& hidden) const {
  Subgraph graph{.wanted_nodes = std::ssize(wanted)};
  Positions nodes(edges_.size());
  for (const int64_t entity : wanted) nodes.Add(entity);
  const auto add_edges = [&](int64_t first, int64_t end) {
    for (int64_t receiver = first; receiver < end; ++receiver) {
      for (const Edge& edge : edges_[nodes.ids()[receiver]]) {
        if (hidden.contains(edge.triple)) continue;
        graph.receivers.push_back(receiver);
        graph.senders.push_back(nodes.Add(edge.sender));
        graph.directed_relations.push_back(edge.directed_relation);
      }
    }
  };
  add_edges(0, graph.wanted_nodes);
  graph.wanted_edges = graph.receivers.size();
  graph.inner_nodes = nodes.ids().size();
  add_edges(graph.wanted_nodes, graph.inner_nodes);
  graph.nodes = nodes.ids();
  return graph;
}

}  // namespace tundish::link_prediction::kgtbrn
