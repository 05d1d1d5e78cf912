// The part of the training graph that two layers of attention need in order to encode some entities.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <random>
#include <span>
#include <vector>

#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

// Distinct numbers below a bound, each at the position at which it first came.
class Positions {
 public:
  explicit Positions(int bound) : positions_(bound, -1) {}

  int64_t Add(int64_t id) {
    if (positions_[id] < 0) {
      positions_[id] = ids_.size();
      ids_.push_back(id);
    }
    return positions_[id];
  }

  // -1 if it has not come.
  int64_t Find(int64_t id) const { return positions_[id]; }
  const std::vector<int64_t>& ids() const { return ids_; }

 private:
  std::vector<int32_t> positions_;
  std::vector<int64_t> ids_;
};

struct Subgraph {
  // Entities: the wanted ones, then their neighbours, then the neighbours of those.
  std::vector<int64_t> nodes;
  int64_t wanted_nodes = 0;
  // The wanted ones and their neighbours.
  int64_t inner_nodes = 0;

  // One entry of each for every edge into an inner node, ordered by that node. Nodes are given by position.
  std::vector<int64_t> receivers;
  std::vector<int64_t> senders;
  std::vector<int64_t> directed_relations;
  // The edges into wanted nodes.
  int64_t wanted_edges = 0;
};

class Neighbourhoods {
 public:
  // An entity with more facts than `max_edges` attends to a random choice of them, made once.
  Neighbourhoods(const LinkData& data, int max_edges, std::mt19937_64& random);

  // `wanted` has no repeats. The training triples at the `hidden` positions give no edge in either direction.
  Subgraph Around(std::span<const int64_t> wanted, const absl::flat_hash_set<int32_t>& hidden) const;

 private:
  struct Edge {
    int32_t sender;
    int32_t directed_relation;
    int32_t triple;
  };

  // By receiving entity.
  std::vector<std::vector<Edge>> edges_;
};

}  // namespace tundish::link_prediction::kgtbrn
