#include "common/learning/forest.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <cstring>

namespace tundish::learning {
namespace {

// Walks that do not wait for one another's loads.
constexpr int kSideBySide = 16;
// Rows that go through a few trees while those are in the cache.
constexpr int kBlockRows = 512;
constexpr size_t kNodeBytes = sizeof(TreeNode::column) + sizeof(TreeNode::number);

// An integer that sorts as the number does, and is quicker to compare.
uint32_t Key(float number) {
  const auto bits = std::bit_cast<uint32_t>(number + 0.0F);
  return bits >> 31 ? ~bits : bits | 1U << 31;
}

}  // namespace

absl::StatusOr<Forest> Forest::FromNodes(std::span<const TreeNode> listed, int columns, int trimmed) {
  Forest forest;
  forest.nodes_.reserve(listed.size() + 1);
  forest.values_.reserve(listed.size() + 1);
  const auto add_leaf = [&](float value) {
    forest.nodes_.push_back({UINT32_MAX, 0, 0});
    forest.values_.push_back(value);
  };
  uint32_t promised = 0;
  for (const auto& [column, number] : listed) {
    if (column < TreeNode::kLeaf || column >= columns || !std::isfinite(number))
      return absl::DataLossError("a tree has an impossible node");
    if (forest.nodes_.size() == promised) forest.roots_.push_back(promised++);
    add_leaf(number);
    if (column == TreeNode::kLeaf) continue;
    const size_t distance = promised - (forest.nodes_.size() - 1);
    if (distance > UINT16_MAX) return absl::DataLossError("a tree has too many leaves");
    forest.nodes_.back() = {Key(number), static_cast<uint16_t>(column), static_cast<uint16_t>(distance)};
    promised += 2;
  }
  if (promised != listed.size()) return absl::DataLossError("a tree is cut short");
  forest.trees_ = forest.roots_.size();
  forest.trimmed_ = trimmed;
  if (trimmed < 0 || trimmed > (forest.trees_ - 1) / 2)
    return absl::DataLossError("a forest trims all its trees");
  add_leaf(0);
  while (forest.roots_.size() % kSideBySide != 0) forest.roots_.push_back(promised);
  return forest;
}

absl::StatusOr<Forest> Forest::Load(std::string_view bytes, int columns) {
  int32_t trimmed = 0;
  if (bytes.size() % kNodeBytes != sizeof(trimmed)) return absl::DataLossError("a tree is cut short");
  std::memcpy(&trimmed, bytes.data(), sizeof(trimmed));
  bytes.remove_prefix(sizeof(trimmed));
  std::vector<TreeNode> listed(bytes.size() / kNodeBytes);
  for (size_t i = 0; i < listed.size(); ++i) {
    std::memcpy(&listed[i].column, &bytes[i * kNodeBytes], sizeof(TreeNode::column));
    std::memcpy(&listed[i].number, &bytes[i * kNodeBytes + sizeof(TreeNode::column)],
                sizeof(TreeNode::number));
  }
  return FromNodes(listed, columns, trimmed);
}

std::string Forest::Save() const {
  std::string bytes(reinterpret_cast<const char*>(&trimmed_), sizeof(trimmed_));
  for (size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const int16_t column = nodes_[i].to_first_child == 0 ? TreeNode::kLeaf : nodes_[i].column;
    bytes.append(reinterpret_cast<const char*>(&column), sizeof(column));
    bytes.append(reinterpret_cast<const char*>(&values_[i]), sizeof(float));
  }
  return bytes;
}

void Forest::Walk(const uint32_t* keys, int columns, Eigen::Ref<Matrix> leaves) const {
  const Node* const nodes = nodes_.data();
  for (size_t tree = 0; tree < roots_.size(); tree += kSideBySide) {
    for (int row = 0; row < leaves.rows(); ++row) {
      const uint32_t* const row_keys = keys + row * columns;
      std::array<uint32_t, kSideBySide> at;
      std::copy_n(&roots_[tree], kSideBySide, at.begin());
      for (uint32_t moved = 1; moved != 0;) {
        moved = 0;
#pragma GCC unroll 16
        for (uint32_t& place : at) {
          const Node& node = nodes[place];
          moved |= node.to_first_child;
          place += node.to_first_child + (row_keys[node.column] > node.threshold_key);
        }
      }
      float* found = &leaves(row, tree);
#pragma GCC unroll 16
      for (const uint32_t place : at) *found++ = values_[place];
    }
  }
}

Vector Forest::Predict(const Matrix& x) const {
  Vector sums = Vector::Zero(x.rows());
  if (trees_ == 0) return sums;
  const int kept = trees_ - 2 * trimmed_;
  // Its rows are whole vectors long, so each is summed in the same order.
  Matrix leaves(std::min<int>(x.rows(), kBlockRows), roots_.size());
  std::vector<uint32_t> keys(leaves.rows() * x.cols());
  for (int first = 0; first < x.rows(); first += kBlockRows) {
    const int rows = std::min<int>(kBlockRows, x.rows() - first);
    std::transform(&x(first, 0), &x(first, 0) + rows * x.cols(), keys.begin(), Key);
    Walk(keys.data(), x.cols(), leaves.topRows(rows));
    for (int row = 0; row < rows; ++row) {
      if (trimmed_ > 0) hwy::VQSort(&leaves(row, 0), trees_, hwy::SortAscending());
      sums[first + row] = leaves.row(row).segment(trimmed_, kept).sum() * (static_cast<float>(trees_) / kept);
    }
  }
  return sums;
}

}  // namespace tundish::learning
