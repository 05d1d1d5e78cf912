#pragma once

#include <random>
#include <vector>

#include "services/link_prediction/kgtbrn/attention.h"
#include "services/link_prediction/kgtbrn/label_embedding.h"
#include "services/link_prediction/kgtbrn/network_scorer.h"
#include "services/link_prediction/kgtbrn/settings.h"

namespace tundish::link_prediction::kgtbrn {

// An entity is its own embedding, plus that of its label, plus what attention gathers from its neighbours.
class Encoder {
 public:
  struct Mode {
    bool attention = true;
    bool dropout = false;
  };

  Encoder(const LinkData& data, const Settings& settings, torch::Device device, std::mt19937_64& random);

  // [entities, width]. Attention does not see the training triples at the `hidden` positions.
  torch::Tensor Encode(std::span<const int64_t> entities, const absl::flat_hash_set<int32_t>& hidden,
                       Mode mode) const;

  // Encodes every entity with all its edges. The result may share memory with the parameters.
  Embeddings Freeze(bool attention) const;

  // [directed relations, width].
  const torch::Tensor& relations() const { return relations_; }
  std::vector<torch::Tensor> embedding_parameters() const { return {own_, grams_, relations_}; }
  std::vector<torch::Tensor> attention_parameters() const { return attention_.parameters(); }

 private:
  torch::Tensor Embed(std::span<const int64_t> entities, bool dropout) const;

  // Whether a batch touches so few rows that gradients should hold only those.
  const bool sparse_;
  const double dropout_;
  const std::vector<int64_t> buckets_;
  const LabelBags labels_;
  const Neighbourhoods neighbourhoods_;
  const torch::Tensor own_;
  const torch::Tensor grams_;
  const torch::Tensor relations_;
  const torch::Tensor relation_priors_;
  const Attention attention_;
};

}  // namespace tundish::link_prediction::kgtbrn
