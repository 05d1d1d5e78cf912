#pragma once

#include <absl/functional/function_ref.h>

#include "services/property/method/training_set.h"

namespace tundish::property {

struct Explanation {
  // [targets]: the mean prediction for the background coils that were used.
  Eigen::RowVectorXd base;
  // [inputs, targets]. With the base they sum to the coil's prediction.
  Eigen::MatrixXd contributions;
};

// Shapley values by sampled orders: from a background coil, the inputs turn into the coil's one by one, and
// each gets the change that it makes. Every order is also run backwards, which makes pairwise effects exact.
// `predict` maps [coils, inputs] to [coils, targets], and is called from several threads.
Explanation Explain(absl::FunctionRef<Matrix(const Matrix&)> predict, const Matrix& background,
                    const float* coil);

}  // namespace tundish::property
