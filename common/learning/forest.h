// Regression trees in one flat form, however they were grown.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/learning/statistics.h"

namespace tundish::learning {

// Trees are listed one after another, each level by level, so children need no links: the nth split of a tree
// has the nth pair of nodes after the root. A row goes to the second if its value is above `number`.
struct TreeNode {
  static constexpr int16_t kLeaf = -1;

  int16_t column = kLeaf;
  // A split's threshold, or a leaf's value.
  float number = 0;
};

// Predicts the sum of its trees. Immutable, so safe to share between threads.
class Forest {
 public:
  // Predicts 0.
  Forest() = default;
  // DATA_LOSS unless the nodes are whole trees of under 65,536 leaves, with finite numbers and columns below
  // `columns`. A row's `trimmed` least and `trimmed` greatest leaves count as the mean of its others.
  static absl::StatusOr<Forest> FromNodes(std::span<const TreeNode> listed, int columns, int trimmed = 0);
  static absl::StatusOr<Forest> Load(std::string_view bytes, int columns);

  // Little-endian: `trimmed` in four bytes, then six bytes a node, its column and its number.
  std::string Save() const;

  // `x` has no missing values.
  Vector Predict(const Matrix& x) const;

 private:
  // A leaf leads to itself, so that trees of any depth can be walked side by side.
  struct Node {
    uint32_t threshold_key;
    uint16_t column;
    uint16_t to_first_child;
  };

  // Fills a row of `leaves` with each tree's value, for each row of `keys`.
  void Walk(const uint32_t* keys, int columns, Eigen::Ref<Matrix> leaves) const;

  int32_t trees_ = 0, trimmed_ = 0;
  std::vector<Node> nodes_;
  std::vector<float> values_;
  std::vector<uint32_t> roots_;
};

}  // namespace tundish::learning
