#include "services/route/method/policy_tree.h"

#include "common/learning/linear.h"
#include "services/route/method/refitting.h"

namespace tundish::route {
namespace {

using Node = ObliqueTree::Node;

// Of all that choosing routes can earn, the share that one more leaf must bring.
constexpr double kCostOfALeaf = 0.002;

void RoundSplit(Node& node, const Matrix& x) {
  const learning::Scaling scaling = learning::Scaling::Of(x);
  Split& split = node.split;
  const auto spread = [&](const Split::Term& term) {
    return scaling.factor[term.column] == 0 ? 0 : std::abs(term.weight) / scaling.factor[term.column];
  };
  std::ranges::stable_sort(split.terms, std::greater(), spread);
  const double lead = split.terms[0].weight;
  if (lead < 0) std::swap(node.below, node.above);
  split.threshold /= lead;
  for (Split::Term& term : split.terms) {
    const double exact = term.weight / lead;
    term.weight = RoundedTo(exact, std::abs(exact) / 100);
    split.threshold += (term.weight - exact) * scaling.mean[term.column];
  }
  if (const double lead_spread = spread(split.terms[0]); lead_spread > 0)
    split.threshold = RoundedTo(split.threshold, lead_spread / 30);
}

}  // namespace

double RoundedTo(double number, double precision) {
  const double digits = -std::floor(std::log10(precision));
  const double power = std::pow(10, std::abs(digits));
  return digits > 0 ? std::round(number * power) / power : std::round(number / power) * power;
}

ObliqueTree FitPolicyTree(const Matrix& x, const Matrix& rewards, const TreeOptions& options) {
  constexpr int kRefits = 3;
  std::vector<int> best(x.rows());
  Vector stakes(x.rows());
  for (int row = 0; row < x.rows(); ++row)
    stakes[row] = rewards.row(row).maxCoeff(&best[row]) - rewards.row(row).mean();
  const double cost_of_a_leaf = kCostOfALeaf * stakes.sum();
  stakes = stakes.cwiseMax(1e-3F * stakes.mean() + 1e-20F);
  const Rows all = learning::SampleRows(x.rows(), x.rows(), 0);
  ObliqueTree tree = GrowTree({x, best, static_cast<int>(rewards.cols()), stakes}, all, options);
  for (int refit = 0; refit < kRefits && options.criterion == Criterion::kGini; ++refit) {
    // Gently at first, since a refit may make a split worth keeping.
    Settle(tree, x, rewards, cost_of_a_leaf * (refit + 1) / kRefits);
    Refit(tree, x, rewards, options, cost_of_a_leaf / 4);
  }
  Settle(tree, x, rewards, cost_of_a_leaf);
  RoundForReading(tree, x);
  return tree;
}

void RoundForReading(ObliqueTree& tree, const Matrix& x) {
  std::vector<Rows> rows = tree.RowsByNode(x);
  for (size_t n = 0; n < rows.size(); ++n) {
    if (!tree.nodes[n].is_leaf() && !rows[n].empty())
      RoundSplit(tree.nodes[n], x(rows[n], Eigen::placeholders::all));
  }
  rows = tree.RowsByNode(x);
  for (size_t n = 0; n < rows.size(); ++n) tree.nodes[n].rows = rows[n].size();
}

}  // namespace tundish::route
