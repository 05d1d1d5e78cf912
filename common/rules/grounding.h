// Following many chains from an entity at once.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "common/rules/fact_index.h"

namespace tundish::rules {

// Chains with their common beginnings joined. Immutable.
class ChainTree {
 public:
  struct Node {
    Step step = 0;
    // The chain that ends here, or -1.
    int32_t chain = -1;
    // Its children, by rising step.
    int32_t first = 0, end = 0;
  };

  // The bodies differ.
  explicit ChainTree(std::span<const Chain> chains = {});

  // The root is the first.
  std::span<const Node> nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
};

// An entity that a chain leads to.
struct Reached {
  int32_t entity;
  float paths;
  // The entity before it, or -1 if its paths come from several.
  int32_t from;
};

// Counts paths step by step, so a dense graph costs no more than its edges. Paths never come back to their
// start, nor turn straight back. For one thread at a time.
class Grounder {
 public:
  // They bound the time and memory of a query at a hub. What lies beyond them is not reached.
  static constexpr int kMostEdgesAStep = 20'000;
  static constexpr int kMostEdgesAQuery = 3'000'000;

  // Gets a chain's place, all that it reaches, which is something, and the edges that its last step followed.
  using Visitor = absl::FunctionRef<void(int chain, std::span<const Reached> reached, int edges)>;

  // `hidden` is an edge from `start` that is not followed. Returns the edges that were followed.
  int Ground(const FactIndex& facts, const ChainTree& tree, int32_t start, Atom hidden, Visitor visit);

 private:
  struct Branch {
    const FactIndex::Fan* fan;
    const Reached* origin;
  };
  struct Level {
    // For each child of the node in hand.
    std::vector<std::vector<Branch>> branches;
    std::vector<Reached> reached;
  };
  struct Walk;

  void Descend(Walk& walk, const ChainTree::Node& node, std::span<const Reached> here, int depth);
  int Spread(const Walk& walk, std::span<const Branch> branches, int32_t barred,
             std::vector<Reached>& reached);

  std::array<Level, kMaxSteps> levels_;
  // Each entity's place among those that the step in hand has reached, or -1.
  std::vector<int32_t> places_;
};

// The entities on a path with these steps, both ends included, that passes none twice. Empty if a short
// search finds none.
std::vector<int32_t> FindPath(const FactIndex& facts, int32_t from, const Body& body, int32_t to);

}  // namespace tundish::rules
