#pragma once

#include <span>
#include <vector>

#include "common/learning/matrix.h"

namespace tundish::learning {

using Vector = Eigen::VectorXf;

// A column's finite values, ascending.
std::vector<float> SortedColumn(const Matrix& x, int column);

// Interpolates between neighbours. 0 if there are no values.
float Quantile(std::span<const float> sorted, double share);

// ln Σ exp(value), without overflow. At least one value is finite.
template <typename Values>
auto LogSumExp(const Eigen::DenseBase<Values>& values) {
  const auto most = values.maxCoeff();
  return most + std::log((values.derived().array() - most).exp().sum());
}

// 0 if either does not vary.
double Pearson(const Vector& one, const Vector& other);

}  // namespace tundish::learning
