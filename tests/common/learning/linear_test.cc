#include "common/learning/linear.h"

#include <random>

#include "tests/support/fixtures.h"

namespace tundish::learning {
namespace {

Matrix Normal(int rows, int columns, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Matrix x(rows, columns);
  for (float& value : std::span(x.data(), x.size())) value = normal(random);
  return x;
}

TEST(Ridge, ShrinksOneColumnByItsPenalty) {
  NormalEquations sums(1);
  sums.Add(Matrix{{1}, {2}}, Vector{{2, 4}});
  sums.Add(Matrix{{3}}, Vector{{6}});
  // 28 / (14 + 14)
  EXPECT_NEAR(SolveRidge(sums, Eigen::VectorXd::Constant(1, 14))[0], 1, 1e-5);
}

TEST(Ridge, PenalisesTheGroupThatExplainsNothing) {
  const Matrix x = Normal(500, 6, 1);
  NormalEquations sums(6);
  sums.Add(x, x.leftCols(3).rowwise().sum() + Normal(500, 1, 2));
  const Eigen::VectorXd penalties = LikeliestPenalties(sums, std::array{0, 0, 0, 1, 1, 1});
  // The noise's variance over the coefficients' mean square.
  EXPECT_NEAR(penalties[0], 1, 0.3);
  EXPECT_GT(penalties[3], 100);
}

TEST(ForwardSelection, FindsTheColumnsThatMatterAndSkipsACopy) {
  Matrix x = Normal(200, 8, 3);
  x.col(7) = x.col(5);
  NormalEquations sums(8);
  sums.Add(x, 3 * x.col(5) - 2 * x.col(1));
  ForwardSelection selection(sums.xx.diagonal(), sums.xy);
  for (int step = 0; step < 2; ++step) selection.Take(selection.Best(), sums.xx.col(selection.Best()));
  EXPECT_THAT(selection.taken(), testing::ElementsAre(5, 1));
  EXPECT_TRUE(selection.Coefficients().isApprox(Eigen::Vector2d(3, -2), 1e-4));
  EXPECT_LT(selection.Gain(selection.Best()), 1e-3);
}

TEST(Logistic, GivesEachValueOfAColumnItsClassesWeightedShares) {
  const Matrix x{{1000}, {1000}, {1000}, {1010}, {1010}, {1010}};
  const Logistic model = FitLogistic(x, std::array{0, 1, 2, 0, 1, 2}, 4, {.penalty = 1e-3},
                                     std::array<float, 6>{600, 300, 100, 100, 100, 800});
  const Matrix expected{{0.6, 0.3, 0.1, 0}, {0.1, 0.1, 0.8, 0}};
  EXPECT_LT((model.Probabilities(Matrix{{1000}, {1010}}) - expected).cwiseAbs().maxCoeff(), 0.005);
}

TEST(Logistic, IgnoresTheColumnsUnderAHeavyPenalty) {
  const Matrix x{{0, 5}, {1, 5}, {2, 5}, {3, 5}};
  EXPECT_NEAR(FitLogistic(x, std::array{0, 0, 0, 1}, 2, {.penalty = 1e9}).Probabilities(x)(3, 1), 0.25, 0.01);
}

}  // namespace
}  // namespace tundish::learning
