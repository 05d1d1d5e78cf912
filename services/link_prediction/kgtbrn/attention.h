// The two-layer, multi-head graph attention of KGTBRN (its equations 1 to 5).
#pragma once

#include <torch/types.h>

#include <vector>

#include "services/link_prediction/kgtbrn/neighbourhoods.h"

namespace tundish::link_prediction::kgtbrn {

class Attention {
 public:
  Attention(int width, torch::Device device);

  // What their neighbourhoods add to the wanted nodes: [wanted nodes, width], from `nodes` [nodes, width] and
  // `relations` [directed relations, width]. It is zero before training, and always for a node without edges.
  torch::Tensor Residual(const Subgraph& graph, const torch::Tensor& nodes,
                         const torch::Tensor& relations) const;

  std::vector<torch::Tensor> parameters() const;

 private:
  struct Edges {
    torch::Tensor receivers;
    torch::Tensor senders;
    torch::Tensor relations;
  };

  struct Layer {
    Layer(int node_width, int relation_width, torch::Device device);

    // [receiving nodes, heads, head width]: for each head, the weighted mean of a node's messages.
    torch::Tensor Gather(const Edges& edges, int64_t receiving_nodes, const torch::Tensor& nodes,
                         const torch::Tensor& relations) const;

    // W1 in three blocks, so that nodes and relations are multiplied once and not for each edge.
    torch::Tensor from_receiver;
    torch::Tensor from_relation;
    torch::Tensor from_sender;
    // W2: [heads, head width].
    torch::Tensor importance;
  };

  Layer first_;
  Layer second_;
  torch::Tensor output_;
};

}  // namespace tundish::link_prediction::kgtbrn
