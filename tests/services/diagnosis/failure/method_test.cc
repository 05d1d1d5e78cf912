#include "services/diagnosis/failure/kalman.h"
#include "services/diagnosis/failure/survival.h"
#include "tests/services/diagnosis/failure/engine_scores.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using diagnosis::failure::BrierScore;
using diagnosis::failure::Fate;
using diagnosis::failure::FitSurvival;
using diagnosis::failure::LifeCurve;
using diagnosis::failure::Track;

TEST(Kalman, TakesTheStepThatTheEquationsGive) {
  // With agility 1 the slope's variance starts at 2. After a step of 2: P = [[35/3, 6], [6, 4]].
  Track track;
  track.Update(0, 10, 1, 1);
  EXPECT_EQ(track.Update(2, 48, 1, 1), 38);
  EXPECT_NEAR(track.level, 45, 1e-12);
  EXPECT_NEAR(track.slope, 18, 1e-12);
  EXPECT_NEAR(track.slope_variance, 4 - 36 * 3.0 / 38, 1e-12);
}

TEST(Kalman, FollowsARampThroughGapsButNotThroughAStop) {
  Track track;
  for (int time = 0; time <= 600; time += time % 7 == 0 ? 6 : 2) track.Update(time, 0.5 * time, 2, 1e-3);
  EXPECT_NEAR(track.slope, 1, 1e-3);
  EXPECT_NEAR(track.Update(track.time + 8, track.level + 4, 2, 1e-3), 0, 1e-2);
  EXPECT_NEAR(track.Update(track.time + 1000, track.level + 1, 2, 1e-3), 0, 1e-2);
}

// Lives with a hazard of 1/50 at score 0 and 1/200 at score 1, watched for a random time.
std::pair<std::vector<float>, std::vector<Fate>> ExponentialLives(uint32_t seed, int count) {
  std::mt19937 random(seed);
  std::vector<float> scores;
  std::vector<Fate> fates;
  for (int i = 0; i < count; ++i) {
    const double life = std::exponential_distribution(i % 2 == 0 ? 0.02 : 0.005)(random);
    const double watched = std::uniform_real_distribution(0.0, 150.0)(random);
    scores.push_back(i % 2);
    fates.push_back({std::min(life, watched), life <= watched});
  }
  return {scores, fates};
}

TEST(Survival, CountsMachinesThatAreStillRunning) {
  const auto [scores, fates] = ExponentialLives(1, 20'000);
  const auto survival = FitSurvival(scores, fates, 0.05, 0);
  // 1 - exp(-60/50) and 1 - exp(-60/200). Taking the running ones for survivors would give 0.58 and 0.21.
  EXPECT_NEAR(LifeCurve(survival, 0).FailsWithin(60), 0.699, 0.015);
  EXPECT_NEAR(LifeCurve(survival, 1).FailsWithin(60), 0.259, 0.015);
  EXPECT_NEAR(LifeCurve(survival, 0).Quantile(0.5).value_or(0), 34.7, 1.5);
  EXPECT_EQ(LifeCurve(survival, 1).Quantile(0.9), std::nullopt);
  // The mean of (0 - outcome)^2 is the rate itself.
  EXPECT_NEAR(BrierScore(std::vector(fates.size(), 0.0), fates, 60), (0.699 + 0.259) / 2, 0.01);
}

TEST(Survival, NeverGivesALongerWindowALowerProbability) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const auto [scores, fates] = ExponentialLives(seed, 4 + seed * seed);
    const auto survival = FitSurvival(scores, fates, 0.1, 0.05);
    const LifeCurve curve(survival, seed / 10.0 - 0.5);
    double last = 0;
    for (int step = 0; step < 1000; ++step) {
      const double probability = curve.FailsWithin(0.01 * std::pow(1.015, step));
      ASSERT_TRUE(probability >= last && probability <= 1) << seed << " " << step;
      last = probability;
    }
  }
}

TEST(Engines, AreGivenTheirRiskWellEvenIfHalfTheHistoriesEndEarly) {
  NEED_DATA("diagnosis/cmapss_fd001.csv.gz");
  const EngineScores whole = Must(ScoreEngines({{0, 1}}, false)), cut = Must(ScoreEngines({{0}}, true));
  EXPECT_LT(whole.briers[1], 0.0135);
  EXPECT_LT(cut.briers[1], 0.017);
  EXPECT_EQ(whole.inversions + cut.inversions, 0);
}

}  // namespace
}  // namespace tundish::test
