// The training queries, a batch at a time. Each triple gives two: one for its tail and one for its head.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <torch/types.h>

#include <random>
#include <vector>

#include "services/link_prediction/kgtbrn/network_scorer.h"
#include "services/link_prediction/kgtbrn/settings.h"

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
  // Queries with the same entity and relation form groups. [queries]: each one's group, and [groups]: each
  // group's first query.
  torch::Tensor groups;
  torch::Tensor leaders;
  // The cells of a flattened [groups, pool] that are not wrong answers.
  torch::Tensor not_wrong;
};

// Goes through the queries again and again, each time in a new order. Its arguments must outlive it.
class Batches {
 public:
  Batches(const LinkData& data, const TrainingFacts& facts, const Settings& settings, torch::Device device,
          std::mt19937_64& random);

  // With `spare_known`, no training answer to a query counts as a wrong answer to it.
  Batch Next(int queries, bool spare_known);

  int query_count() const { return order_.size(); }

 private:
  Query QueryAt(int32_t number) const { return data_.train[number / 2].Ask(number % 2 == 1); }
  void Shuffle();

  const LinkData& data_;
  const TrainingFacts& facts_;
  const int sampled_entities_;
  const int group_queries_;
  const torch::Device device_;
  std::mt19937_64& random_;
  // Twice the position of a triple, plus 1 for its head.
  std::vector<int32_t> order_;
  size_t next_ = 0;
};

}  // namespace tundish::link_prediction::kgtbrn
