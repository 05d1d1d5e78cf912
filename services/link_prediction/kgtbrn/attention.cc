#include "services/link_prediction/kgtbrn/attention.h"

#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int kHeads = 2;
constexpr int kHeadWidth = 64;
constexpr int kMessageWidth = kHeads * kHeadWidth;
constexpr double kLeak = 0.2;

// `logits` is [edges, heads]. The shares of the edges into one node add up to 1.
torch::Tensor SoftmaxByReceiver(const torch::Tensor& logits, const torch::Tensor& receivers, int64_t nodes) {
  const torch::Tensor zeros = torch::zeros({nodes, kHeads}, logits.options());
  const torch::Tensor greatest =
      zeros.scatter_reduce(0, receivers.unsqueeze(1).expand_as(logits), logits.detach(), "amax", false);
  const torch::Tensor weights = (logits - greatest.index_select(0, receivers)).exp();
  return weights / zeros.index_add(0, receivers, weights).index_select(0, receivers);
}

}  // namespace

Attention::Layer::Layer(int node_width, int relation_width, torch::Device device)
    : from_receiver(LinearParameter(node_width, kMessageWidth, device)),
      from_relation(LinearParameter(relation_width, kMessageWidth, device)),
      from_sender(LinearParameter(node_width, kMessageWidth, device)),
      importance(RandomParameter({kHeads, kHeadWidth}, 1 / std::sqrt(kHeadWidth), device)) {}

torch::Tensor Attention::Layer::Gather(const Edges& edges, int64_t receiving_nodes,
                                       const torch::Tensor& nodes, const torch::Tensor& relations) const {
  const torch::Tensor messages =
      (nodes.slice(0, 0, receiving_nodes).mm(from_receiver).index_select(0, edges.receivers) +
       relations.mm(from_relation).index_select(0, edges.relations) +
       nodes.mm(from_sender).index_select(0, edges.senders))
          .view({edges.receivers.size(0), kHeads, kHeadWidth});
  const torch::Tensor logits = torch::leaky_relu((messages * importance).sum(2), kLeak);
  const torch::Tensor shares = SoftmaxByReceiver(logits, edges.receivers, receiving_nodes);
  return torch::zeros({receiving_nodes, kHeads, kHeadWidth}, nodes.options())
      .index_add(0, edges.receivers, messages * shares.unsqueeze(2));
}

Attention::Attention(int width, torch::Device device)
    : first_(width, width, device),
      second_(kMessageWidth, width, device),
      output_(ZeroParameter({kHeadWidth, width}, device)) {}

torch::Tensor Attention::Residual(const Subgraph& graph, const torch::Tensor& nodes,
                                  const torch::Tensor& relations) const {
  const torch::Device device = nodes.device();
  const Edges all = {Indices(graph.receivers, device), Indices(graph.senders, device),
                     Indices(graph.directed_relations, device)};
  const auto wanted = [&](const torch::Tensor& column) { return column.slice(0, 0, graph.wanted_edges); };
  const Edges into_wanted = {wanted(all.receivers), wanted(all.senders), wanted(all.relations)};
  // The first layer's heads are concatenated, the second's averaged.
  const torch::Tensor inner = torch::elu(first_.Gather(all, graph.inner_nodes, nodes, relations).flatten(1));
  return torch::elu(second_.Gather(into_wanted, graph.wanted_nodes, inner, relations).mean(1)).mm(output_);
}

std::vector<torch::Tensor> Attention::parameters() const {
  std::vector<torch::Tensor> all = {output_};
  for (const Layer* layer : {&first_, &second_})
    all.insert(all.end(),
               {layer->from_receiver, layer->from_relation, layer->from_sender, layer->importance});
  return all;
}

}  // namespace tundish::link_prediction::kgtbrn
