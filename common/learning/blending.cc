#include "common/learning/blending.h"

#include "common/learning/metrics.h"

namespace tundish::learning {
namespace {

constexpr int kGridSteps = 20;

void AppendGrid(Vector& weights, int place, int steps_left, std::vector<Vector>& grid) {
  const bool last = place + 1 == weights.size();
  for (int steps = last ? steps_left : 0; steps <= steps_left; ++steps) {
    weights[place] = static_cast<float>(steps) / kGridSteps;
    if (last) {
      grid.push_back(weights);
    } else {
      AppendGrid(weights, place + 1, steps_left - steps, grid);
    }
  }
}

}  // namespace

Vector LikelyWeights(int count, int observations, absl::FunctionRef<double(const Vector& weights)> loss) {
  std::vector<Vector> grid;
  Vector weights(count);
  AppendGrid(weights, 0, kGridSteps, grid);
  std::vector<double> losses(grid.size());
  std::ranges::transform(grid, losses.begin(), loss);
  const double least = std::ranges::min(losses);
  weights.setZero();
  for (size_t i = 0; i < grid.size(); ++i) weights += grid[i] * std::exp(observations * (least - losses[i]));
  return weights / weights.sum();
}

Vector BlendWeights(const Matrix& members, const Vector& measured, int groups) {
  // With Laplace errors of their best scale.
  return LikelyWeights(members.cols(), groups, [&](const Vector& weights) {
    return std::log(MeanAbsoluteError(measured, Blend(members, weights)) + 1e-30);
  });
}

Vector Blend(const Matrix& members, const Vector& weights) {
  Vector blend = Vector::Zero(members.rows());
  for (int member = 0; member < members.cols(); ++member) blend += weights[member] * members.col(member);
  return blend;
}

}  // namespace tundish::learning
