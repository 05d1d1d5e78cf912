#include "services/link_prediction/kgtbrn/encoder.h"

#include <torch/utils.h>

#include <numeric>

#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr double kFirstDeviation = 1e-3;
constexpr int64_t kEntitiesAtOnce = 8'192;

std::span<const std::string> SeenLabels(const LinkData& data) {
  return std::span(data.labels).first(data.seen);
}

// The less that training weighs predicting relations, the less do the embeddings learn which ones are common.
torch::Tensor RelationPriors(const LinkData& data, const Settings& settings) {
  std::vector<float> counts(data.relations.size(), 1);
  for (const Triple& triple : data.train) ++counts[triple.relation];
  return torch::tensor(counts).log().log_softmax(0) * (1 - settings.relation_weight);
}

}  // namespace

Encoder::Encoder(const LinkData& data, const Settings& settings, torch::Device device,
                 std::mt19937_64& random)
    : sparse_(settings.sampled_entities > 0),
      dropout_(settings.dropout),
      buckets_(settings.labels ? LabelBags::BucketsOf(SeenLabels(data)) : std::vector<int64_t>()),
      labels_(SeenLabels(data), buckets_),
      neighbourhoods_(data, settings.max_edges, random),
      own_(RandomParameter({data.seen, settings.width}, kFirstDeviation, device)),
      grams_(RandomParameter({std::ssize(buckets_), settings.width}, kFirstDeviation, device)),
      relations_(RandomParameter({2 * data.relations.size(), settings.width}, kFirstDeviation, device)),
      relation_priors_(RelationPriors(data, settings)),
      attention_(settings.width, device) {}

torch::Tensor Encoder::Embed(std::span<const int64_t> entities, bool dropout) const {
  torch::Tensor own = torch::embedding(own_, Indices(entities, own_.device()), -1, false, sparse_);
  if (buckets_.empty()) return own;
  return torch::dropout(own, dropout_, dropout) + labels_.Embed(grams_, entities, sparse_);
}

torch::Tensor Encoder::Encode(std::span<const int64_t> entities, const absl::flat_hash_set<int32_t>& hidden,
                              Mode mode) const {
  if (!mode.attention) return Embed(entities, mode.dropout);
  const Subgraph graph = neighbourhoods_.Around(entities, hidden);
  const torch::Tensor nodes = Embed(graph.nodes, mode.dropout);
  return nodes.slice(0, 0, graph.wanted_nodes) + attention_.Residual(graph, nodes, relations_);
}

Embeddings Encoder::Freeze(bool attention) const {
  const torch::NoGradGuard no_gradients;
  std::vector<torch::Tensor> parts;
  for (int64_t first = 0; first < own_.size(0); first += kEntitiesAtOnce) {
    std::vector<int64_t> entities(std::min(kEntitiesAtOnce, own_.size(0) - first));
    std::iota(entities.begin(), entities.end(), first);
    parts.push_back(Encode(entities, {}, {.attention = attention}).cpu());
  }
  return {torch::cat(parts), relations_.detach().cpu(), relation_priors_, Indices(buckets_),
          grams_.detach().cpu()};
}

}  // namespace tundish::link_prediction::kgtbrn
