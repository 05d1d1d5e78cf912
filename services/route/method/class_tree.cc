#include "services/route/method/class_tree.h"

#include "services/route/method/refitting.h"

namespace tundish::route {
namespace {

// A leaf costs the upper end of the Wilson interval of its errors, as in C4.5.
ObliqueTree GrowAndPrune(const Examples& examples, Rows rows, const TreeOptions& options) {
  constexpr double kZ = 1.65;
  ObliqueTree tree = GrowTree(examples, std::move(rows), options);
  std::vector<double> costs;
  costs.reserve(tree.nodes.size());
  for (const ObliqueTree::Node& node : tree.nodes) {
    const double size = node.rows, errors = std::min(size, size - node.values.maxCoeff() + 0.5);
    costs.push_back(size *
                    (errors + kZ * kZ / 2 + kZ * std::sqrt(errors * (1 - errors / size) + kZ * kZ / 4)) /
                    (size + kZ * kZ));
  }
  tree.Prune(std::move(costs));
  return tree;
}

// Whitening helps most tables and harms small, noisy ones.
double ValidatedShrinkage(const Examples& examples, std::span<const int> groups, TreeOptions options,
                          uint32_t seed) {
  constexpr int kFolds = 4;
  const Rows sample = learning::SampleRows(examples.x.rows(), 2000, seed);
  const std::vector<int> folds = learning::GroupFolds(learning::Take(groups, sample), kFolds, seed);
  double best = 0, to_beat = INFINITY;
  for (const double shrinkage : {0.0, 0.2, 1.0}) {
    options.shrinkage = shrinkage;
    int wrong = 0;
    for (int fold = 0; fold < kFolds; ++fold) {
      const learning::Split parts = learning::HoldOut(folds, fold);
      if (parts.train.empty()) continue;
      const ObliqueTree tree = GrowAndPrune(examples, learning::Take(sample, parts.train), options);
      for (const int row : learning::Take(sample, parts.held_out))
        wrong += tree.Classify(&examples.x(row, 0)) == examples.labels[row] ? 0 : 1;
    }
    if (wrong >= to_beat) continue;
    best = shrinkage;
    // By more than a standard error.
    to_beat = wrong - std::sqrt(wrong * (1 - 1.0 * wrong / sample.size()));
  }
  return best;
}

}  // namespace

ObliqueTree FitClassTree(const Examples& examples, std::span<const int> groups, TreeOptions options,
                         uint32_t seed) {
  const int rows = examples.x.rows();
  Rows all = learning::SampleRows(rows, rows, seed);
  if (options.criterion == Criterion::kForce) return GrowTree(examples, std::move(all), options);
  options.shrinkage = ValidatedShrinkage(examples, groups, options, seed);
  options.least_leaf_rows = std::max(options.least_leaf_rows, rows / 1000);
  options.k_min = std::max(options.k_min, 2 * options.least_leaf_rows);
  ObliqueTree tree = GrowAndPrune(examples, std::move(all), options);
  Matrix rewards = Matrix::Zero(rows, examples.classes);
  for (int row = 0; row < rows; ++row) rewards(row, examples.labels[row]) = 1;
  for (int refits = rows < 20'000 ? 2 : 1; refits > 0; --refits) {
    Refit(tree, examples.x, rewards, options, /*cost_of_a_term=*/0.1);
    Settle(tree, examples.x, rewards, /*cost_of_a_leaf=*/2);
  }
  return tree;
}

}  // namespace tundish::route
