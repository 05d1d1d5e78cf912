#include "services/route/method/oblique_tree.h"

#include "services/route/method/split_search.h"

namespace tundish::route {
namespace {

using Node = ObliqueTree::Node;

int Grow(const Examples& examples, std::span<int> rows, int depth, const TreeOptions& options,
         ObliqueTree& tree) {
  const int place = tree.nodes.size();
  Node& node = tree.nodes.emplace_back(
      Node{.rows = static_cast<int>(rows.size()), .values = Vector::Zero(examples.classes)});
  for (const int row : rows) node.values[examples.labels[row]] += examples.WeightOf(row);
  const bool is_pure = node.values.maxCoeff(&node.label) >= options.p_min * node.values.sum();
  if (is_pure || node.rows < options.k_min || depth == options.most_depth) return place;
  std::optional<Split> split = FindSplit(examples, rows, options);
  if (!split) return place;
  const std::span<int> above =
      std::ranges::stable_partition(rows, [&](int row) { return !split->IsAbove(&examples.x(row, 0)); });
  if (above.empty() || above.size() == rows.size()) return place;
  node.split = *std::move(split);
  const int first = Grow(examples, rows.first(rows.size() - above.size()), depth + 1, options, tree);
  const int second = Grow(examples, above, depth + 1, options, tree);
  tree.nodes[place].below = first;
  tree.nodes[place].above = second;
  return place;
}

}  // namespace

int ObliqueTree::LeafOf(const float* row, int from) const {
  while (!nodes[from].is_leaf())
    from = nodes[from].split.IsAbove(row) ? nodes[from].above : nodes[from].below;
  return from;
}

std::vector<Rows> ObliqueTree::RowsByNode(const Matrix& x) const {
  std::vector<Rows> rows(nodes.size());
  rows[0] = learning::SampleRows(x.rows(), x.rows(), 0);
  for (size_t n = 0; n < nodes.size(); ++n) {
    if (nodes[n].is_leaf()) continue;
    for (const int row : rows[n])
      rows[nodes[n].split.IsAbove(&x(row, 0)) ? nodes[n].above : nodes[n].below].push_back(row);
  }
  return rows;
}

void ObliqueTree::Prune(std::vector<double> costs) {
  for (int n = nodes.size() - 1; n >= 0; --n) {
    Node& node = nodes[n];
    if (node.is_leaf()) continue;
    if (costs[n] <= costs[node.below] + costs[node.above]) {
      node.below = node.above = 0;
      node.split = {};
    } else {
      costs[n] = costs[node.below] + costs[node.above];
    }
  }
  std::vector<Node> kept = {nodes[0]};
  for (size_t n = 0; n < kept.size(); ++n) {
    if (kept[n].is_leaf()) continue;
    const int below = std::exchange(kept[n].below, kept.size());
    const int above = std::exchange(kept[n].above, kept.size() + 1);
    kept.push_back(std::move(nodes[below]));
    kept.push_back(std::move(nodes[above]));
  }
  nodes = std::move(kept);
}

ObliqueTree GrowTree(const Examples& examples, Rows rows, const TreeOptions& options) {
  ObliqueTree tree;
  Grow(examples, rows, 0, options, tree);
  return tree;
}

}  // namespace tundish::route
