#include "common/learning/extra_trees.h"

#include "common/learning/splits.h"

namespace tundish::learning {
namespace {

using Columns = Eigen::Array<float, 1, Eigen::Dynamic>;

constexpr int kDraws = 1 << 16;

// Weighs a random threshold in every column at once, so that each pass runs along the rows' memory.
class Grower {
 public:
  Grower(const Matrix& x, const Vector& y, const ExtraTreesOptions& options)
      : x_(x), y_(y), options_(options), random_(options.seed), draws_(kDraws + x.cols()) {
    for (float& draw : draws_) draw = std::generate_canonical<float, 24>(random_);
  }

  void Grow(std::vector<TreeNode>& nodes) {
    Rows rows = SampleRows(x_.rows(), options_.most_rows, random_());
    std::vector<std::span<int>> queue = {rows};
    for (size_t next = 0; next < queue.size(); ++next) {
      const std::span<int> here = queue[next];
      const TreeNode node = nodes.emplace_back(Decide(here));
      if (node.column == TreeNode::kLeaf) continue;
      size_t below = 0;
      for (int& row : here) {
        const bool is_below = x_(row, node.column) <= node.number;
        std::swap(row, here[below]);
        below += is_below;
      }
      queue.push_back(here.first(below));
      queue.push_back(here.subspan(below));
    }
  }

 private:
  auto Draws() { return draws_.segment(random_() % kDraws, x_.cols()); }

  TreeNode Decide(std::span<const int> rows) {
    double sum = 0;
    bool varies = false;
    for (const int row : rows) {
      sum += y_[row];
      varies |= y_[row] != y_[rows[0]];
    }
    const float mean = sum / rows.size();
    TreeNode best{TreeNode::kLeaf, mean / options_.trees};
    if (!varies || rows.size() < 2 * options_.least_leaf_rows) return best;

    low_ = high_ = x_.row(rows[0]);
    for (const int row : rows.subspan(1)) {
      low_ = low_.min<Eigen::PropagateFast>(x_.row(row).array());
      high_ = high_.max<Eigen::PropagateFast>(x_.row(row).array());
    }
    thresholds_ = low_ + Draws() * (high_ - low_);
    counts_ = sums_ = Columns::Zero(x_.cols());
    for (const int row : rows)
      Tally(x_.cols(), &x_(row, 0), thresholds_.data(), y_[row] - mean, counts_.data(), sums_.data());

    // A column that was not drawn splits only if none that was drawn can.
    const float total = rows.size();
    const auto draws = Draws();
    float most = 0;
    for (int column = 0; column < x_.cols(); ++column) {
      const float below = counts_[column];
      float gain = sums_[column] * sums_[column] / std::max(below * (total - below), 1.0F);
      gain *= std::min(below, total - below) >= options_.least_leaf_rows;
      gain *= 1e-12F + (draws[column] < options_.column_share);
      if (gain > most) best = {static_cast<int16_t>(column), thresholds_[column]};
      most = std::max(most, gain);
    }
    return best;
  }

  static void Tally(int columns, const float* __restrict values, const float* __restrict thresholds, float y,
                    float* __restrict counts, float* __restrict sums) {
    for (int column = 0; column < columns; ++column) {
      const float below = values[column] <= thresholds[column] ? 1 : 0;
      counts[column] += below;
      sums[column] += below * y;
    }
  }

  const Matrix& x_;
  const Vector& y_;
  const ExtraTreesOptions& options_;
  std::mt19937 random_;
  // Uniform numbers, read from a random place: drawing them afresh would cost more than a small node does.
  Columns draws_;
  Columns low_, high_, thresholds_, counts_, sums_;
};

}  // namespace

absl::StatusOr<Forest> FitExtraTrees(const Matrix& x, const Vector& y, const ExtraTreesOptions& options) {
  Grower grower(x, y, options);
  std::vector<TreeNode> nodes;
  for (int tree = 0; tree < options.trees; ++tree) grower.Grow(nodes);
  return Forest::FromNodes(nodes, x.cols(), options.trimmed_share * options.trees);
}

}  // namespace tundish::learning
