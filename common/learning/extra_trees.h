// Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).
#pragma once

#include "common/learning/forest.h"

namespace tundish::learning {

struct ExtraTreesOptions {
  int trees = 150;
  int least_leaf_rows = 2;
  // The chance that a column is tried at a split.
  float column_share = 0.5;
  // With more rows than this, each tree gets a sample of its own.
  int most_rows = 50'000;
  // Of the trees' predictions for a row, this share at each end is left out of their mean. Below 0.5.
  float trimmed_share = 0;
  uint32_t seed = 0;
};

// `x` has at least one row, and no missing values.
absl::StatusOr<Forest> FitExtraTrees(const Matrix& x, const Vector& y, const ExtraTreesOptions& options);

}  // namespace tundish::learning
