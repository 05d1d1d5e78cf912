// Gradient-boosted trees, grown by LightGBM.
#pragma once

#include "common/learning/forest.h"

namespace tundish::learning {

struct BoostingOptions {
  int rounds = 500;
  double rate = 0.03;
  int leaves = 31;
  int least_leaf_rows = 20;
  double row_share = 0.8;
  double column_share = 0.5;
  // Tries one random threshold a column instead of all, which gives a smoother fit.
  bool random_thresholds = false;
  // Errors beyond this pull no harder (Huber's loss). 0: squared error.
  double robust_beyond = 0;
  // Draws leaves towards 0, as so much more curvature would.
  double ridge = 0;
  uint32_t seed = 0;
};

// On the calling thread alone. `x` has no missing values.
absl::StatusOr<Forest> FitBoosting(const Matrix& x, const Vector& y, const BoostingOptions& options);

// Boosted trees that tell classes apart. Immutable, so safe to share between threads.
class BoostedClassifier {
 public:
  // On the calling thread alone. `x` may have missing values. `labels` are below `classes`, which are at
  // least 2.
  static absl::StatusOr<BoostedClassifier> Fit(const Matrix& x, std::span<const int> labels, int classes,
                                               const BoostingOptions& options);
  // `forests` is what Save gave.
  static absl::StatusOr<BoostedClassifier> Load(const std::vector<std::string>& forests, int columns);
  std::vector<std::string> Save() const;

  // [rows, classes], in natural logarithms.
  Matrix LogProbabilities(const Matrix& x) const;

 private:
  // One for each class, or with two classes one for the second. They take each column twice: with missing
  // values below all others, then with them above.
  std::vector<Forest> forests_;
};

}  // namespace tundish::learning
