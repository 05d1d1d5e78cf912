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
  uint32_t seed = 0;
};

// On the calling thread alone. `x` has no missing values.
absl::StatusOr<Forest> FitBoosting(const Matrix& x, const Vector& y, const BoostingOptions& options);

}  // namespace tundish::learning
