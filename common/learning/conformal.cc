#include "common/learning/conformal.h"

namespace tundish::learning {
namespace {

constexpr int kLeastJointRows = 30;

struct Count {
  int known = 0, inside = 0;

  double Probability() const { return (inside + 0.5) / (known + 1); }
};

Count CountInside(const Matrix& errors, std::span<const Range> ranges, std::span<const int> columns) {
  Count count;
  for (int row = 0; row < errors.rows(); ++row) {
    bool known = true, inside = true;
    for (const int column : columns) {
      const float error = errors(row, column);
      known &= !std::isnan(error);
      inside &= error >= ranges[column].least;
      inside &= error <= ranges[column].most;
    }
    count.known += known;
    count.inside += inside;
  }
  return count;
}

}  // namespace

float ConformalQuantile(const Vector& errors, double coverage) {
  Vector sizes = errors.cwiseAbs();
  const int rank = std::min<int>(std::ceil((sizes.size() + 1) * coverage - 1e-9), sizes.size()) - 1;
  std::nth_element(sizes.begin(), sizes.begin() + rank, sizes.end());
  return sizes[rank];
}

double ProbabilityInRanges(const Matrix& errors, std::span<const Range> ranges) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  std::vector<int> bounded;
  for (int column = 0; column < ranges.size(); ++column) {
    if (ranges[column].least > -kInfinity || ranges[column].most < kInfinity) bounded.push_back(column);
  }
  const Count joint = CountInside(errors, ranges, bounded);
  if (joint.known >= kLeastJointRows || bounded.empty()) return joint.Probability();
  double product = 1;
  for (const int& column : bounded) product *= CountInside(errors, ranges, {&column, 1}).Probability();
  return product;
}

}  // namespace tundish::learning
