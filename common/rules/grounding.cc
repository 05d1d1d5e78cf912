#include "common/rules/grounding.h"

#include <absl/container/flat_hash_set.h>

#include <numeric>

namespace tundish::rules {
namespace {

// Depth first, with the last step taken from the other end.
class PathSearch {
 public:
  PathSearch(const FactIndex& facts, const Body& body, int32_t to) : facts_(facts), body_(body), to_(to) {}

  bool Extend(std::vector<int32_t>& path) {
    const size_t done = path.size() - 1;
    std::span<const int32_t> next = facts_.Follow(path.back(), body_[done]);
    if (done + 1 == body_.size()) return std::ranges::binary_search(next, to_) && (path.push_back(to_), true);
    std::span<const int32_t> also;
    if (done + 2 == body_.size()) {
      also = facts_.Follow(to_, Inverse(body_.back()));
      if (also.size() < next.size()) std::swap(also, next);
    }
    for (const int32_t entity : next) {
      if (--patience_ < 0) return false;
      if ((!also.empty() && !std::ranges::binary_search(also, entity)) || entity == to_ ||
          std::ranges::count(path, entity) > 0 || dead_ends_.contains({done, entity}))
        continue;
      path.push_back(entity);
      if (Extend(path)) return true;
      path.pop_back();
      dead_ends_.emplace(done, entity);
    }
    return false;
  }

 private:
  const FactIndex& facts_;
  const Body& body_;
  const int32_t to_;
  int patience_ = 50'000;
  absl::flat_hash_set<std::pair<size_t, int32_t>> dead_ends_;
};

}  // namespace

ChainTree::ChainTree(std::span<const Chain> chains) : nodes_(1) {
  std::vector<int32_t> order(chains.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int32_t a, int32_t b) { return chains[a].body < chains[b].body; });
  // For each node: the chains that pass through it, and its depth.
  std::vector<std::pair<std::span<const int32_t>, size_t>> below = {{order, 0}};
  for (size_t node = 0; node < nodes_.size(); ++node) {
    auto [rest, depth] = below[node];
    if (!rest.empty() && chains[rest[0]].body.size() == depth) {
      nodes_[node].chain = rest[0];
      rest = rest.subspan(1);
    }
    nodes_[node].first = nodes_.size();
    while (!rest.empty()) {
      const Step step = chains[rest[0]].body[depth];
      const size_t count =
          std::ranges::find_if(rest, [&](int32_t chain) { return chains[chain].body[depth] != step; }) -
          rest.begin();
      nodes_.push_back({step});
      below.emplace_back(rest.first(count), depth + 1);
      rest = rest.subspan(count);
    }
    nodes_[node].end = nodes_.size();
  }
}

struct Grounder::Walk {
  const FactIndex& facts;
  std::span<const ChainTree::Node> nodes;
  int32_t start;
  Atom hidden;
  Visitor visit;
  int edges = 0;
};

int Grounder::Ground(const FactIndex& facts, const ChainTree& tree, int32_t start, Atom hidden,
                     Visitor visit) {
  if (places_.size() < facts.entities()) places_.resize(facts.entities(), -1);
  Walk walk{facts, tree.nodes(), start, hidden, visit};
  const Reached origin = {start, 1, -1};
  Descend(walk, walk.nodes[0], {&origin, 1}, 0);
  return walk.edges;
}

int Grounder::Spread(const Walk& walk, std::span<const Branch> branches, int32_t barred,
                     std::vector<Reached>& reached) {
  reached.clear();
  int edges = 0;
  for (const auto& [fan, origin] : branches) {
    const std::span<const int32_t> ends = walk.facts.EndsOf(*fan);
    if (edges + ends.size() > kMostEdgesAStep) continue;
    edges += ends.size();
    const Reached before = *origin;
    for (const int32_t entity : ends) {
      if (entity == before.from || entity == walk.start || entity == barred) continue;
      if (int32_t& place = places_[entity]; place < 0) {
        place = reached.size();
        reached.push_back({entity, before.paths, before.entity});
      } else {
        reached[place].paths += before.paths;
        reached[place].from = -1;
      }
    }
  }
  for (const Reached& one : reached) places_[one.entity] = -1;
  return edges;
}

void Grounder::Descend(Walk& walk, const ChainTree::Node& node, std::span<const Reached> here, int depth) {
  const std::span<const ChainTree::Node> children = walk.nodes.subspan(node.first, node.end - node.first);
  if (children.empty()) return;
  Level& level = levels_[depth];
  if (level.branches.size() < children.size()) level.branches.resize(children.size());
  for (size_t i = 0; i < children.size(); ++i) level.branches[i].clear();
  for (const Reached& origin : here) {
    const std::span<const FactIndex::Fan> fans = walk.facts.FansOf(origin.entity);
    for (size_t f = 0, c = 0; f < fans.size() && c < children.size();) {
      const Step own = fans[f].step, wanted = children[c].step;
      if (own == wanted) level.branches[c].push_back({&fans[f], &origin});
      f += own <= wanted ? 1 : 0;
      c += wanted <= own ? 1 : 0;
    }
  }
  walk.edges += 4 * here.size();
  for (size_t i = 0; i < children.size() && walk.edges < kMostEdgesAQuery; ++i) {
    if (level.branches[i].empty()) continue;
    const ChainTree::Node& child = children[i];
    const int32_t barred = depth == 0 && child.step == walk.hidden.step ? walk.hidden.entity : -1;
    const int edges = Spread(walk, level.branches[i], barred, level.reached);
    walk.edges += edges;
    if (level.reached.empty()) continue;
    if (child.chain >= 0) walk.visit(child.chain, level.reached, edges + here.size());
    if (child.first < child.end) Descend(walk, child, level.reached, depth + 1);
  }
}

std::vector<int32_t> FindPath(const FactIndex& facts, int32_t from, const Body& body, int32_t to) {
  std::vector<int32_t> path = {from};
  if (from == to || !PathSearch(facts, body, to).Extend(path)) path.clear();
  return path;
}

}  // namespace tundish::rules
