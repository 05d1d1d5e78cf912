#include "services/route/method/policy.h"

#include "services/route/method/class_tree.h"
#include "services/route/method/policy_tree.h"

namespace tundish::route {
namespace {

using Eigen::placeholders::all;

// For each route, the mean doubly robust score of the rows less their mean expectation. Up to three standard
// errors it is taken for noise, and beyond them it fades in.
Vector Corrections(const Choices& choices, const Vector& weighted_errors, const Rows& rows) {
  constexpr int kLeastUnits = 20;
  Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(choices.routes), squares = sums, counts = sums;
  for (const int row : rows) {
    sums[choices.taken[row]] += weighted_errors[row];
    squares[choices.taken[row]] += weighted_errors[row] * weighted_errors[row];
    ++counts[choices.taken[row]];
  }
  return (counts >= kLeastUnits && sums.square() > 9 * squares)
      .select((sums - 9 * squares / sums) / rows.size(), 0);
}

}  // namespace

int BestOf(RouteSet routes, const Eigen::Ref<const Eigen::RowVectorXf>& values) {
  int best = std::countr_zero(routes);
  for (int route = best; route < values.size(); ++route)
    best = Has(routes, route) && values[route] > values[best] ? route : best;
  return best;
}

std::vector<float> WithRoute(std::span<const float> x, int route, int routes) {
  std::vector<float> row(x.begin(), x.end());
  row.resize(x.size() + routes);
  row[x.size() + route] = 1;
  return row;
}

Policy Policy::Fit(const Choices& choices, const Evidence& evidence, const TreeOptions& options) {
  Matrix rewards = evidence.expected.colwise() - evidence.expected.rowwise().mean();
  const float stake = rewards.rowwise().maxCoeff().mean();
  for (int row = 0; row < rewards.rows(); ++row) {
    const float worst = rewards.row(row).minCoeff() - stake / 4;
    for (int route = 0; route < choices.routes; ++route) {
      if (!Has(evidence.carried[row], route)) rewards(row, route) = worst;
    }
  }
  const Rows sample = learning::SampleRows(rewards.rows(), 10'000, 0);
  Policy policy{.tree = FitPolicyTree(choices.x(sample, all), rewards(sample, all), options),
                .margin = stake / 4};
  const std::vector<Rows> rows = policy.tree.RowsByNode(choices.x);
  for (size_t n = 0; n < rows.size(); ++n) {
    ObliqueTree::Node& node = policy.tree.nodes[n];
    node.rows = rows[n].size();
    node.values = Corrections(choices, evidence.weighted_errors, rows[n]);
    if (node.rows > 0)
      (rewards(rows[n], all).colwise().mean() + node.values.transpose()).maxCoeff(&node.label);
  }
  return policy;
}

Policy Policy::FitOnClasses(const Choices& choices, std::span<const int> classes, const TreeOptions& options,
                            uint32_t seed) {
  Matrix x = Matrix::Zero(choices.x.rows(), choices.x.cols() + choices.routes);
  x.leftCols(choices.x.cols()) = choices.x;
  for (int row = 0; row < x.rows(); ++row) x(row, choices.x.cols() + choices.taken[row]) = 1;
  Policy policy{
      .tree = FitClassTree({x, classes, std::ranges::max(classes) + 1}, choices.groups, options, seed),
      .on_classes = true};
  RoundForReading(policy.tree, x);
  const std::vector<Rows> rows = policy.tree.RowsByNode(x);
  for (size_t n = 0; n < rows.size(); ++n)
    policy.tree.nodes[n].values =
        Vector::Constant(1, rows[n].empty() ? choices.y.mean() : choices.y(rows[n]).mean());
  return policy;
}

Policy::Pick Policy::Choose(std::span<const float> x, RouteSet offered, Eigen::RowVectorXf& expected) const {
  if (on_classes) {
    std::vector<int> leaves(expected.size());
    Eigen::RowVectorXf means(expected.size());
    for (int route = 0; route < expected.size(); ++route) {
      leaves[route] = tree.LeafOf(WithRoute(x, route, expected.size()).data());
      means[route] = tree.nodes[leaves[route]].values[0];
    }
    return {BestOf(offered, means), leaves[BestOf(offered, means)]};
  }
  const int leaf = tree.LeafOf(x.data()), own = tree.nodes[leaf].label;
  expected += tree.nodes[leaf].values.transpose();
  const int best = BestOf(offered, expected);
  const bool by_rule = Has(offered, own) && expected[best] <= expected[own] + margin;
  return {by_rule ? own : best, leaf, by_rule};
}

}  // namespace tundish::route
