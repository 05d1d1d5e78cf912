// The paper's decision tree, whose nodes part rows by hyperplanes.
#pragma once

#include <span>
#include <vector>

#include "common/learning/splits.h"
#include "common/learning/statistics.h"

namespace tundish::route {

using learning::Matrix;
using learning::Rows;
using learning::Vector;

// Classes of a tree, and so routes at a fork.
inline constexpr int kMaxClasses = 30;

// A weighted sum of some columns, in their own units, against a threshold.
struct Split {
  struct Term {
    int column;
    double weight;
  };

  double Project(const float* row) const {
    double sum = 0;
    for (const Term& term : terms) sum += term.weight * row[term.column];
    return sum;
  }
  bool IsAbove(const float* row) const { return Project(row) > threshold; }

  std::vector<Term> terms;
  double threshold = 0;
};

struct ObliqueTree {
  struct Node {
    bool is_leaf() const { return below == 0; }

    Split split;
    // Children come after their parent. 0 in a leaf.
    int below = 0, above = 0;
    // Of the training rows that came here: how many, and their commonest class.
    int rows = 0, label = 0;
    // The weight of each class, as grown. Its user may keep other numbers here.
    Vector values;
  };

  int LeafOf(const float* row, int from = 0) const;
  int Classify(const float* row) const { return nodes[LeafOf(row)].label; }
  // The rows of `x` that pass each node.
  std::vector<Rows> RowsByNode(const Matrix& x) const;
  int leaves() const { return (nodes.size() + 1) / 2; }
  // Turns nodes into leaves wherever that does not raise the sum of the leaves' costs. One cost for each
  // node.
  void Prune(std::vector<double> costs);

  std::vector<Node> nodes;
};

enum class Criterion {
  // Whitened normals and single columns, every threshold, and the Gini gain.
  kGini,
  // As printed: plain differences of centres, evenly spaced thresholds, and the separating force.
  kForce,
};

// How the classes at a node are put into two groups.
enum class Search { kAutomatic, kExhaustive, kGreedy, kPairSum };

struct TreeOptions {
  Criterion criterion = Criterion::kGini;
  Search search = Search::kAutomatic;
  // A node is a leaf if one class has at least the share p_min, or if it has fewer than K_min rows.
  double p_min = 1;
  int k_min = 6;
  int most_depth = 60;
  // The rest apply to kGini only.
  int least_leaf_rows = 3;
  // From 0, for Fisher's discriminant, to 1, for the difference of the scaled centres.
  double shrinkage = 0;
  // Of a split. 0: any number.
  int most_terms = 0;
};

// No value of `x` is missing, and labels are below `classes`.
struct Examples {
  float WeightOf(int row) const { return weights.empty() ? 1 : weights[row]; }

  const Matrix& x;
  std::span<const int> labels;
  int classes;
  // Above 0. Empty: all 1.
  std::span<const float> weights;
};

// Unpruned, on `rows` of the examples.
ObliqueTree GrowTree(const Examples& examples, Rows rows, const TreeOptions& options);

}  // namespace tundish::route
