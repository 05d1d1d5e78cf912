// Shapley values, inverse design and drift, on a formula whose right answers are known.
#include "services/property/design.h"
#include "services/property/drift.h"
#include "services/property/shapley.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using property::Matrix;

// 10 a + 2 b, whatever c is, with a normal error of 0.1.
class Formula : public property::Regressor {
 public:
  property::Predictions Predict(const Matrix& x) const override {
    const Matrix value = 10 * x.col(0) + 2 * x.col(1);
    return {value, value.array() - 0.1645F, value.array() + 0.1645F};
  }
  double ProbabilityWithin(const property::Predictions& predictions, int coil,
                           std::span<const property::Bounds> bounds) const override {
    const auto below = [&](double limit) {
      return std::erfc((predictions.value(coil, 0) - limit) / 0.1 / std::sqrt(2)) / 2;
    };
    return below(bounds[0].maximum) - below(bounds[0].minimum);
  }
};

Matrix Uniform(int rows, int seed) {
  std::mt19937 random(seed);
  return Matrix::NullaryExpr(rows, 3, [&] { return std::uniform_real_distribution<float>()(random); });
}

property::PastCoils Past(const Matrix& x) {
  property::TrainingSet set{.inputs = std::vector(3, property::Input{.kind = property::InputKind::kProcess}),
                            .x = x,
                            .y = Formula().Predict(x).value};
  for (int row = 0; row < x.rows(); ++row) set.groups.push_back(row);
  return Must(property::PastCoils::Load(
      property::PastCoils::Sample(set, std::vector{1.0, 1.0, 1.0}, [](int row) { return absl::StrCat(row); }),
      set.inputs, 1));
}

property::Design Designed(const Matrix& past, const std::vector<int>& inputs, double minimum) {
  property::DesignGoal goal{.bounds = {{.minimum = minimum}}, .probability = 0.95};
  for (const int input : inputs) goal.knobs.push_back({input, 0, 1, 1});
  return Must(FindDesign(Call(), Formula(), Past(past), Eigen::RowVector3f(0.3, 0.3, 0.3), goal));
}

TEST(Shapley, SharesAProductEvenlyAndGivesAnUnusedInputNothing) {
  const std::array coil = {2.0F, 3.0F, 7.0F};
  const auto product = [](const Matrix& x) -> Matrix { return x.col(0).cwiseProduct(x.col(1)) + x.col(0); };
  const auto explanation = property::Explain(product, Matrix::Zero(5, 3), coil.data());
  EXPECT_TRUE(explanation.contributions.isApprox(Eigen::Vector3d(5, 3, 0))) << explanation.contributions;
  const auto sampled = property::Explain(product, Uniform(500, 1), coil.data());
  EXPECT_NEAR(sampled.base[0] + sampled.contributions.sum(), 8, 1e-6);
}

TEST(Design, MovesOnlyTheStrongestKnobAndOnlyAsFarAsNeeded) {
  const property::Design design = Designed(Uniform(3000, 1), {0, 1, 2}, 6);
  ASSERT_TRUE(design.coil.has_value());
  // 10 a + 0.6 = 6 + 1.645 * 0.1, to the next hundredth.
  EXPECT_TRUE(design.coil->isApprox(Eigen::RowVector3f(0.56, 0.3, 0.3))) << *design.coil;
  EXPECT_EQ(Designed(Uniform(3000, 1), {0}, 3).coil, Eigen::RowVector3f(0.3, 0.3, 0.3));
}

TEST(Design, SaysSoWhenOnlyAnUnrealCoilWouldDo) {
  EXPECT_FALSE(Designed(Uniform(3000, 1), {1, 2}, 6).coil.has_value());
  // No real coil has had a high a with a low c.
  Matrix together = Uniform(3000, 1);
  together.col(2) = together.col(0);
  EXPECT_FALSE(Designed(together, {0}, 9).coil.has_value());
  EXPECT_TRUE(Designed(together, {0, 2}, 9).coil.has_value());
}

TEST(PastCoils, AreFoundNearestFirstWithoutWhatIsMissing) {
  const Matrix x = Uniform(200, 1);
  Eigen::RowVector3f coil = x.row(17);
  coil[1] = NAN;
  const auto near = Past(x).Nearest(coil.data(), 2);
  EXPECT_EQ(near[0].coil, 17);
  EXPECT_EQ(near[0].distance, 0);
  EXPECT_GT(near[1].distance, 0);
}

TEST(Drift, IsSmallForTheSameMillAndLargeForAShiftedOne) {
  const auto profile = property::ProfileOf(Uniform(5000, 1), 0);
  EXPECT_EQ(property::StabilityIndex(profile, Uniform(30, 2), 0, {5000, 30}), 0);
  // Five bins go from 0.1 to 0.2, and five to half an observation in 5,000.
  EXPECT_NEAR(property::StabilityIndex(profile, Uniform(5000, 2) * 0.48F, 0, {5000, 5000}),
              0.5 * std::log(2) + 0.5 * std::log(1000), 0.1);
}

}  // namespace
}  // namespace tundish::test
