#include "common/learning/statistics.h"

namespace tundish::learning {

std::vector<float> SortedColumn(const Matrix& x, int column) {
  std::vector<float> values;
  for (const float value : x.col(column)) {
    if (std::isfinite(value)) values.push_back(value);
  }
  std::ranges::sort(values);
  return values;
}

float Quantile(std::span<const float> sorted, double share) {
  if (sorted.empty()) return 0;
  const double position = share * (sorted.size() - 1);
  const size_t below = position;
  return std::lerp(double{sorted[below]}, double{sorted[std::min(below + 1, sorted.size() - 1)]},
                   position - below);
}

double Pearson(const Vector& one, const Vector& other) {
  if (one.size() == 0) return 0;
  const Eigen::VectorXd a = one.cast<double>().array() - one.cast<double>().mean();
  const Eigen::VectorXd b = other.cast<double>().array() - other.cast<double>().mean();
  const double norms = a.norm() * b.norm();
  return norms > 0 ? std::clamp(a.dot(b) / norms, -1.0, 1.0) : 0;
}

}  // namespace tundish::learning
