#include "services/route/method/policy_tree.h"

#include "common/learning/linear.h"
#include "services/route/method/split_search.h"

namespace tundish::route {
namespace {

using Node = ObliqueTree::Node;

// Of all that choosing routes can earn, the share that one more leaf must bring.
constexpr double kCostOfALeaf = 0.002;

// Labels each node with its best route, and prunes.
void Settle(ObliqueTree& tree, const Matrix& x, const Matrix& rewards, double cost_of_a_leaf) {
  const std::vector<Rows> rows = tree.RowsByNode(x);
  std::vector<double> costs;
  costs.reserve(rows.size());
  for (size_t n = 0; n < rows.size(); ++n) {
    const Eigen::RowVectorXd sums = rewards(rows[n], Eigen::placeholders::all).cast<double>().colwise().sum();
    costs.push_back(cost_of_a_leaf - sums.maxCoeff(&tree.nodes[n].label));
  }
  tree.Prune(std::move(costs));
}

// Moves the threshold to where the rows above it have the greatest summed `advantage`, and returns that sum.
double MoveThreshold(Split& split, const Matrix& x, const Rows& rows, const Vector& advantage) {
  std::vector<std::pair<double, float>> places;
  places.reserve(rows.size());
  for (const int row : rows) places.emplace_back(split.Project(&x(row, 0)), advantage[row]);
  std::ranges::sort(places, std::greater());
  double sum = 0, best = -INFINITY;
  for (size_t i = 0; i + 1 < places.size(); ++i) {
    sum += places[i].second;
    if (sum <= best || places[i].first == places[i + 1].first) continue;
    best = sum;
    split.threshold = (places[i].first + places[i + 1].first) / 2;
  }
  return best;
}

// Growing sees one level ahead. This fits a split again now that its subtrees exist: each row wants the side
// where it earns more, by as much as it earns more there.
void Refit(ObliqueTree& tree, int place, const Matrix& x, const Matrix& rewards, Rows rows,
           const TreeOptions& options, double cost_of_a_term) {
  Node& node = tree.nodes[place];
  if (node.is_leaf()) return;
  Vector advantage = Vector::Zero(x.rows());
  std::vector<int> sides(x.rows());
  Rows caring;
  for (const int row : rows) {
    const auto reward_from = [&](int child) {
      return rewards(row, tree.nodes[tree.LeafOf(&x(row, 0), child)].label);
    };
    advantage[row] = reward_from(node.above) - reward_from(node.below);
    sides[row] = advantage[row] > 0 ? 1 : 0;
    if (advantage[row] != 0) caring.push_back(row);
  }
  const auto worth = [&](Split& split) {
    return MoveThreshold(split, x, caring, advantage) - cost_of_a_term * split.terms.size();
  };
  const double before = worth(node.split);
  const Vector weights = advantage.cwiseAbs();
  if (std::optional<Split> other = FindSplit({x, sides, 2, weights}, caring, options)) {
    Split opposite = *other;
    for (Split::Term& term : opposite.terms) term.weight = -term.weight;
    if (worth(opposite) > worth(*other)) other = opposite;
    if (worth(*other) > before) node.split = *std::move(other);
  }
  const auto above =
      std::ranges::stable_partition(rows, [&](int row) { return !node.split.IsAbove(&x(row, 0)); });
  Refit(tree, node.above, x, rewards, {above.begin(), above.end()}, options, cost_of_a_term);
  Refit(tree, node.below, x, rewards, {rows.begin(), above.begin()}, options, cost_of_a_term);
}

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
    Refit(tree, 0, x, rewards, all, options, cost_of_a_leaf / 4);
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
