#include <LightGBM/c_api.h>

#include "common/learning/boosting.h"
#include "common/learning/extra_trees.h"
#include "common/learning/metrics.h"
#include "tests/support/matchers.h"

namespace tundish::learning {
namespace {

using test::FailsWith;
using test::Must;

Matrix Uniform(int rows, uint32_t seed) {
  std::mt19937 random(seed);
  return Matrix::NullaryExpr(rows, 4, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
}

Vector Truth(const Matrix& x) { return x.col(0).cwiseProduct(x.col(1)) + x.col(2).cwiseAbs(); }

TEST(Forest, SumsItsTreesAndSendsATieToTheFirstChild) {
  const std::vector<TreeNode> nodes = {{0, 5}, {1, 0}, {-1, 3}, {-1, 1}, {-1, 2}, {-1, 10}};
  const Forest forest = Must(Forest::FromNodes(nodes, 2));
  const Matrix x{{5, 0}, {5, 1}, {6, 0}};
  EXPECT_EQ(forest.Predict(x), (Vector{{11, 12, 13}}));
  EXPECT_EQ(Must(Forest::Load(forest.Save(), 2)).Predict(x), forest.Predict(x));
  EXPECT_THAT(Forest::Load(forest.Save(), 1), FailsWith(absl::StatusCode::kDataLoss, "impossible"));
  EXPECT_THAT(Forest::FromNodes(std::span(nodes).first(4), 2),
              FailsWith(absl::StatusCode::kDataLoss, "cut short"));
}

TEST(Forest, LeavesTrimmedTreesOutOfTheMean) {
  const std::vector<TreeNode> leaves = {{-1, 3}, {-1, 900}, {-1, -50}, {-1, 1}};
  const Forest forest = Must(Forest::Load(Must(Forest::FromNodes(leaves, 1, 1)).Save(), 1));
  EXPECT_EQ(forest.Predict(Matrix{{0}})[0], 8);
  EXPECT_THAT(Forest::FromNodes(leaves, 1, 2), FailsWith(absl::StatusCode::kDataLoss, "trims"));
}

TEST(ExtraTrees, ReproduceTheirRowsAndLearnTheRest) {
  const Matrix x = Uniform(1200, 0), fresh = Uniform(200, 1);
  const Forest forest = Must(FitExtraTrees(x, Truth(x), {.trees = 30, .least_leaf_rows = 1}));
  EXPECT_LT(MeanAbsoluteError(Truth(x), forest.Predict(x)), 1e-4);
  EXPECT_LT(MeanAbsoluteError(Truth(fresh), forest.Predict(fresh)), 0.12);
}

TEST(ExtraTrees, KeepLeavesAsLargeAsAsked) {
  const Matrix x = Uniform(300, 0);
  std::map<float, int> leaves;
  for (const float value : Must(FitExtraTrees(x, Truth(x), {.trees = 1, .least_leaf_rows = 20})).Predict(x))
    ++leaves[value];
  EXPECT_GT(leaves.size(), 4);
  for (const auto& [value, rows] : leaves) EXPECT_GE(rows, 20);
}

TEST(Boosting, PredictsAsLightGbmDoes) {
  const Matrix x = Uniform(500, 0);
  const Vector y = Truth(x);
  const Forest forest =
      Must(FitBoosting(x, y, {.rounds = 40, .rate = 0.1, .row_share = 1, .column_share = 1}));

  const char* parameters = "objective=l2 verbosity=-1 num_threads=1 min_data_in_bin=1";
  void *data = nullptr, *booster = nullptr;
  ASSERT_EQ(LGBM_DatasetCreateFromMat(x.data(), C_API_DTYPE_FLOAT32, 500, 4, 1, parameters, nullptr, &data),
            0);
  ASSERT_EQ(LGBM_DatasetSetField(data, "label", y.data(), 500, C_API_DTYPE_FLOAT32), 0);
  ASSERT_EQ(LGBM_BoosterCreate(data, parameters, &booster), 0);
  for (int round = 0, finished = 0; round < 40; ++round)
    ASSERT_EQ(LGBM_BoosterUpdateOneIter(booster, &finished), 0);
  const Matrix fresh = Uniform(2000, 1);
  Eigen::VectorXd expected(2000);
  int64_t length = 0;
  ASSERT_EQ(LGBM_BoosterPredictForMat(booster, fresh.data(), C_API_DTYPE_FLOAT32, 2000, 4, 1,
                                      C_API_PREDICT_NORMAL, 0, -1, parameters, &length, expected.data()),
            0);
  LGBM_BoosterFree(booster);
  LGBM_DatasetFree(data);
  EXPECT_LT((forest.Predict(fresh).cast<double>() - expected).cwiseAbs().maxCoeff(), 1e-5);
}

TEST(Boosting, GivesTheMeanWhereNothingCanBeSplit) {
  const Matrix x = Matrix::Ones(4, 2);
  EXPECT_FLOAT_EQ(Must(FitBoosting(x, Vector{{1, 2, 3, 6}}, {})).Predict(x)[0], 3);
}

}  // namespace
}  // namespace tundish::learning
