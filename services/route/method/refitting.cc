#include "services/route/method/refitting.h"

#include "services/route/method/split_search.h"

namespace tundish::route {
namespace {

struct Refitter {
  void RefitFrom(int place, std::span<int> rows) {
    ObliqueTree::Node& node = tree.nodes[place];
    if (node.is_leaf()) return;
    Rows caring;
    for (const int row : rows) {
      const auto reward_from = [&](int child) {
        return rewards(row, tree.nodes[tree.LeafOf(&x(row, 0), child)].label);
      };
      const float advantage = reward_from(node.above) - reward_from(node.below);
      sides[row] = advantage > 0 ? 1 : 0;
      stakes[row] = std::abs(advantage);
      if (advantage != 0) caring.push_back(row);
    }
    double best = MoveThreshold(node.split, caring);
    if (std::optional<Split> other = FindSplit({x, sides, 2, stakes}, caring, options)) {
      // Either of its sides may be the one above.
      for (int turn = 0; turn < 2; ++turn) {
        if (const double worth = MoveThreshold(*other, caring); worth > best)
          std::tie(best, node.split) = std::tie(worth, *other);
        for (Split::Term& term : other->terms) term.weight = -term.weight;
      }
    }
    const std::span<int> above =
        std::ranges::stable_partition(rows, [&](int row) { return !node.split.IsAbove(&x(row, 0)); });
    RefitFrom(node.above, above);
    RefitFrom(node.below, rows.first(rows.size() - above.size()));
  }

  // To where the rows above it gain most. Returns that gain, less the cost of its terms.
  double MoveThreshold(Split& split, const Rows& rows) const {
    std::vector<std::pair<double, float>> places;
    places.reserve(rows.size());
    for (const int row : rows)
      places.emplace_back(split.Project(&x(row, 0)), sides[row] == 1 ? stakes[row] : -stakes[row]);
    std::ranges::sort(places, std::greater(), [](const auto& place) { return place.first; });
    double sum = 0, best = -INFINITY;
    for (size_t i = 0; i + 1 < places.size(); ++i) {
      sum += places[i].second;
      if (sum <= best || places[i].first == places[i + 1].first) continue;
      best = sum;
      split.threshold = (places[i].first + places[i + 1].first) / 2;
    }
    return best - cost_of_a_term * split.terms.size();
  }

  ObliqueTree& tree;
  const Matrix &x, &rewards;
  const TreeOptions& options;
  double cost_of_a_term;
  // For each row, at the node in hand: 1 if it wants to be above, and by how much it wants its side.
  std::vector<int> sides;
  std::vector<float> stakes;
};

}  // namespace

void Refit(ObliqueTree& tree, const Matrix& x, const Matrix& rewards, const TreeOptions& options,
           double cost_of_a_term) {
  Rows rows = learning::SampleRows(x.rows(), x.rows(), 0);
  Refitter{
      tree, x, rewards, options, cost_of_a_term, std::vector<int>(x.rows()), std::vector<float>(x.rows())}
      .RefitFrom(0, rows);
}

void Settle(ObliqueTree& tree, const Matrix& x, const Matrix& rewards, double cost_of_a_leaf) {
  const std::vector<Rows> rows = tree.RowsByNode(x);
  std::vector<double> costs;
  costs.reserve(rows.size());
  for (size_t n = 0; n < rows.size(); ++n) {
    Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(rewards.cols());
    for (const int row : rows[n]) sums += rewards.row(row).cast<double>();
    costs.push_back(cost_of_a_leaf - sums.maxCoeff(&tree.nodes[n].label));
    tree.nodes[n].rows = rows[n].size();
  }
  tree.Prune(std::move(costs));
}

}  // namespace tundish::route
