// The training queries, a batch at a time. Each triple gives two: one for its tail and one for its head.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <torch/types.h>

#include <random>
#include <vector>

#include "services/link_prediction/kgtbrn/network_scorer.h"

namespace tundish::link_prediction::kgtbrn {

struct Batch {
  // The entities to encode, without repeats. The first `pool` of them are the wrong answers to choose from.
  std::vector<int64_t> entities;
  int64_t pool = 0;
  // The positions of the batch's triples, which the encoder must not see.
  absl::flat_hash_set<int32_t> triples;

  // Each [queries]. The given entity and the answer are positions in `entities`.
  torch::Tensor given;
  torch::Tensor answers;
  torch::Tensor directed_relations;
  torch::Tensor many_answers;
  // The cells of a flattened [queries, pool] that are not wrong answers.
  torch::Tensor not_wrong;
};

// Goes through the queries again and again, each time in a new order. Its arguments must outlive it.
class Batches {
 public:
  // `sampled_entities` is the number of draws for a batch's pool, or 0 for a pool of all entities.
  Batches(const LinkData& data, const TrainingFacts& facts, int sampled_entities, torch::Device device,
          std::mt19937_64& random);

  // With `spare_known`, no training answer to a query counts as a wrong answer to it.
  Batch Next(int queries, bool spare_known);

  int query_count() const { return order_.size(); }

 private:
  const LinkData& data_;
  const TrainingFacts& facts_;
  const int sampled_entities_;
  const torch::Device device_;
  std::mt19937_64& random_;
  // Twice the position of a triple, plus 1 for its head.
  std::vector<int32_t> order_;
  size_t next_ = 0;
};

}  // namespace tundish::link_prediction::kgtbrn
