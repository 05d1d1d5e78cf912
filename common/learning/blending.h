// Weights for a few models, from their predictions for rows that they did not see.
#pragma once

#include <absl/functional/function_ref.h>

#include "common/learning/statistics.h"

namespace tundish::learning {

// Weights that are positive and sum to 1: the mean of a grid of all such weights, each counting by its
// likelihood. Little evidence thus gives even weights, and much evidence the best ones. `loss` is the
// negative log-likelihood of one of `observations` independent observations. The grid grows steeply with
// `count`: keep that below 6.
Vector LikelyWeights(int count, int observations, absl::FunctionRef<double(const Vector& weights)> loss);

// For the least absolute error. `members` is [rows, members], and its rows come from `groups` groups.
Vector BlendWeights(const Matrix& members, const Vector& measured, int groups);

// Each row's weighted sum, which does not depend on the other rows even by rounding.
Vector Blend(const Matrix& members, const Vector& weights);

}  // namespace tundish::learning
