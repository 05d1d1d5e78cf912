// Splits, scores, blending and calibration.
#include "common/learning/blending.h"
#include "common/learning/conformal.h"
#include "common/learning/metrics.h"
#include "common/learning/parallel.h"
#include "common/learning/splits.h"
#include "tests/support/matchers.h"

namespace tundish::learning {
namespace {

using testing::ElementsAre;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Vector Normal(int size, std::mt19937& random) {
  return Vector::NullaryExpr(size, [&] { return std::normal_distribution<float>()(random); });
}

TEST(GroupFolds, KeepGroupsWholeAndFoldsEven) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    std::vector<int> groups(100 + random() % 200);
    for (int& group : groups) group = 3 * (random() % 40);
    const std::vector<int> folds = GroupFolds(groups, 5, seed);
    std::map<int, int> fold_of, group_sizes;
    std::vector<int> sizes(5);
    int largest = 0;
    for (size_t row = 0; row < groups.size(); ++row) {
      ASSERT_EQ(fold_of.try_emplace(groups[row], folds[row]).first->second, folds[row]);
      largest = std::max(largest, ++group_sizes[groups[row]]);
      ++sizes[folds[row]];
    }
    EXPECT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), largest);
    EXPECT_NE(folds, GroupFolds(groups, 5, seed + 1));
  }
}

TEST(SampleRows, AreDistinctAndAscending) {
  EXPECT_THAT(SampleRows(3, 10, 0), ElementsAre(0, 1, 2));
  const Rows sample = SampleRows(1000, 100, 0);
  EXPECT_EQ(sample.size(), 100);
  EXPECT_EQ(std::ranges::adjacent_find(sample, std::greater_equal()), sample.end());
  EXPECT_GT(sample.back(), 900);
}

TEST(Statistics, MatchWorkedValues) {
  const Matrix x{{4}, {NAN}, {1}, {2}};
  EXPECT_THAT(SortedColumn(x, 0), ElementsAre(1, 2, 4));
  EXPECT_EQ(Quantile(SortedColumn(x, 0), 0.75), 3);
  EXPECT_NEAR(Pearson(Vector{{1, 2, 3}}, Vector{{1, 3, 2}}), 0.5, 1e-12);
  EXPECT_EQ(Pearson(Vector{{1, 2, 3}}, Vector{{7, 7, 7}}), 0);
}

TEST(ScoreRegression, MatchesWorkedValues) {
  const RegressionScores scores = ScoreRegression(Vector{{100, 200, 300, 400}}, Vector{{110, 190, 300, 440}},
                                                  std::vector{0, 1, 2, 3}, 0.09, 0);
  EXPECT_EQ(scores.mae.value, 15);
  EXPECT_EQ(scores.within.value, 0.5);
  EXPECT_NEAR(scores.r2->value, 1 - 1800.0 / 50000, 1e-12);
  EXPECT_FALSE(ScoreRegression(Vector{{5, 5}}, Vector{{4, 6}}, std::vector{0, 1}, 0.09, 0).r2);
}

TEST(ScoreRegression, IsNoSurerForRepeatsWithinAGroup) {
  std::mt19937 random(0);
  const Vector errors = Normal(200, random).replicate(10, 1);
  std::vector<int> heats(2000), singles(2000);
  for (int row = 0; row < 2000; ++row) heats[row] = (singles[row] = row) % 200;
  const auto width = [&](const std::vector<int>& groups) {
    const Estimate mae = ScoreRegression(Vector::Zero(2000), errors, groups, 0.09, 0).mae;
    return mae.upper - mae.lower;
  };
  // A normal number's size has a standard deviation of 0.603.
  EXPECT_NEAR(width(heats), 2 * 1.96 * 0.603 / std::sqrt(200), 0.03);
  EXPECT_LT(width(singles), width(heats) / 2);
}

TEST(BlendWeights, FollowThePrecisionsAndStayEvenWithoutEvidence) {
  std::mt19937 random(0);
  Matrix members(4000, 2);
  members << Normal(4000, random), 2 * Normal(4000, random);
  const Vector weights = BlendWeights(members, Vector::Zero(4000), 4000);
  EXPECT_NEAR(weights[0], 0.8, 0.03);
  EXPECT_NEAR(weights.sum(), 1, 1e-6);
  EXPECT_NEAR(BlendWeights(members, Vector::Zero(4000), 1)[0], 0.5, 0.08);
}

TEST(ConformalQuantile, CoversNewErrorsHoweverFewItSaw) {
  std::mt19937 random(0);
  int covered = 0;
  for (int trial = 0; trial < 4000; ++trial)
    covered += std::abs(Normal(1, random)[0]) <= ConformalQuantile(Normal(19, random), 0.9);
  EXPECT_NEAR(covered / 4000.0, 0.9, 0.015);
}

TEST(ProbabilityInRanges, FollowsErrorsThatGoTogether) {
  Matrix errors = Vector::LinSpaced(100, -1, 1).replicate(1, 2);
  const std::vector<Range> positive = {{0, kInfinity}, {0, kInfinity}};
  EXPECT_EQ(ProbabilityInRanges(errors, positive), 0.5);
  EXPECT_EQ(ProbabilityInRanges(errors, std::vector<Range>{{2, 3}, {-kInfinity, kInfinity}}), 0.5 / 101);
  for (int row = 0; row < 100; ++row) errors(row, row % 2) = NAN;
  EXPECT_EQ(ProbabilityInRanges(errors, positive), 0.25);
}

TEST(RunTasks, RunsEachOnceAndStopsAtAFailure) {
  std::atomic<int> runs = 0;
  std::vector<Task> tasks(20, [&] { return ++runs, absl::OkStatus(); });
  double watched = 0;
  EXPECT_OK(RunTasks(tasks, 3, [&](double done) { watched = done; }));
  EXPECT_EQ(runs.exchange(0), 20);
  EXPECT_EQ(watched, 1);
  tasks[4] = [] { return absl::InternalError("broken"); };
  EXPECT_THAT(RunTasks(tasks, 1, [](double) {}), test::FailsWith(absl::StatusCode::kInternal, "broken"));
  EXPECT_EQ(runs, 4);
}

}  // namespace
}  // namespace tundish::learning
