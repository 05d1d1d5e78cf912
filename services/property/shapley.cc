#include "services/property/shapley.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "common/learning/parallel.h"

namespace tundish::property {
namespace {

// The pieces do not depend on the cores, so neither does the rounding.
Matrix OnAllCores(absl::FunctionRef<Matrix(const Matrix&)> predict, const Matrix& x) {
  constexpr Eigen::Index kPieces = 4;
  const auto first_row = [&](size_t piece) -> Eigen::Index { return piece * x.rows() / kPieces; };
  std::array<Matrix, kPieces> pieces;
  learning::ForEach(kPieces, [&](size_t i) {
    pieces[i] = predict(x.middleRows(first_row(i), first_row(i + 1) - first_row(i)));
    return absl::OkStatus();
  }).IgnoreError();
  Matrix all(x.rows(), pieces[0].cols());
  for (size_t i = 0; i < kPieces; ++i) all.middleRows(first_row(i), pieces[i].rows()) = pieces[i];
  return all;
}

}  // namespace

Explanation Explain(absl::FunctionRef<Matrix(const Matrix&)> predict, const Matrix& background,
                    const float* coil) {
  const int inputs = background.cols();
  const int walks = 2 * std::clamp(2000 / (inputs + 1), 8, 48);
  // The same coil always gets the same explanation.
  std::mt19937 random(0);
  std::vector<std::vector<int>> orders(walks, std::vector<int>(inputs));
  Matrix steps(walks * (inputs + 1), inputs);
  for (int walk = 0, row = 0; walk < walks; ++walk) {
    std::vector<int>& order = orders[walk];
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    if (walk % 2 == 1) std::ranges::reverse_copy(orders[walk - 1], order.begin());
    steps.row(row++) = background.row((walk | 1) * background.rows() / walks);
    for (const int input : order) {
      steps.row(row) = steps.row(row - 1);
      steps(row++, input) = coil[input];
    }
  }

  const Eigen::MatrixXd values = OnAllCores(predict, steps).cast<double>() / walks;
  Explanation explanation{Eigen::RowVectorXd::Zero(values.cols()),
                          Eigen::MatrixXd::Zero(inputs, values.cols())};
  for (int walk = 0, row = 0; walk < walks; ++walk) {
    explanation.base += values.row(row++);
    for (const int input : orders[walk]) {
      explanation.contributions.row(input) += values.row(row) - values.row(row - 1);
      ++row;
    }
  }
  return explanation;
}

}  // namespace tundish::property
