#include "services/route/fork_storage.h"
#include "tests/services/route/references.h"
#include "tests/support/fixtures.h"

namespace tundish::route {
namespace {

using simulator::RouteEffects;
using test::Must;
using test::SimulatedFork;

SimulatedFork Plant(RouteEffects effects, uint32_t plant, uint32_t seed = 0, int coils = 3000) {
  return Must(SimulatedFork::Make({.coils = coils, .plant = plant, .seed = seed, .effects = effects}));
}

TrainedFork Train(const SimulatedFork& history) {
  return Must(TrainFork(history.choices, history.endings, {}));
}

TEST(Gain, IsTheMeanDoublyRobustScoreWithGroupsAsObservations) {
  // 1.5 + 2 (3 - 1.5) - 3 = 1.5; 4 - 1 = 3; 2 + 4 (1 - 2) - 1 = -3; 0.5 - 0 = 0.5
  const std::vector<Comparison> units = {{3, 1.5, 1.5, 2}, {1, 2, 4, 0}, {1, 2, 2, 4}, {0, 1, 0.5, 0}};
  const Gain gain = EstimateGain(units, std::array{0, 0, 1, 2});
  EXPECT_DOUBLE_EQ(gain.value, 0.5);
  // The groups deviate by 3.5, -3.5 and 0: 1.96 sqrt(2 x 24.5 x 3/2) / 4.
  EXPECT_NEAR(gain.upper - gain.value, 4.2009, 1e-4);
  EXPECT_DOUBLE_EQ(gain.effective_units, 36.0 / 20);
  EXPECT_FALSE(gain.IsShown());
  // The errors' mean square is 5.25 / 4, and the weights less 1 have the squares 1, 1, 9 and 1.
  EXPECT_DOUBLE_EQ(NoiseIn(units), 15.75);
  // 1.96 sqrt(2 x 100 x 2/1) / 2
  EXPECT_NEAR(MeanGain(std::array{0.0, 0.0}, std::array{0, 1}, 100).upper, 19.6, 1e-9);
}

TEST(ForkModel, UndoesTheOperatorsBiasAndKnowsItsGain) {
  for (const auto& [effects, share] :
       {std::pair{RouteEffects::kLinear, 0.1}, {RouteEffects::kNonLinear, 1.0 / 3}}) {
    for (const uint32_t plant : {20, 21}) {
      const TrainedFork trained = Train(Plant(effects, plant));
      const SimulatedFork fresh = Plant(effects, plant, 1);
      const double regret = fresh.RegretOf(fresh.AdviceOf(trained.model)),
                   operators = fresh.RegretOf(fresh.choices.taken);
      EXPECT_LT(regret, share * operators) << plant;
      EXPECT_THAT((operators - regret) / 100,
                  testing::AllOf(testing::Gt(trained.gain.lower), testing::Lt(trained.gain.upper)));
    }
  }
}

TEST(ForkModel, KeepsTheUsualRouteWhereRoutesDoNotDiffer) {
  for (uint32_t plant = 20; plant < 30; ++plant) {
    const SimulatedFork history = Plant(RouteEffects::kNone, plant, 0, 600);
    const Advice advice = Train(history).model.Advise(history.choices.x.row(0), ~0U);
    EXPECT_EQ(advice.basis, Basis::kNotEnoughEvidence) << plant;
    EXPECT_EQ(advice.chances[advice.route], advice.chances.maxCoeff());
  }
}

TEST(ForkModel, GivesProbabilitiesThatComeTrue) {
  const ForkModel model = Train(Plant(RouteEffects::kLinear, 22)).model;
  const SimulatedFork fresh = Plant(RouteEffects::kLinear, 22, 1);
  // Said less happened, summed apart for the units said to be above and below a half.
  std::array<double, 4> errors = {};
  for (int coil = 0; coil < 3000; ++coil) {
    const Advice advice = model.Advise(fresh.choices.x.row(coil), ~0U);
    const int taken = fresh.choices.taken[coil];
    const double lowest = advice.class_probabilities(taken, 0), risk = advice.reject_risks[taken];
    errors[lowest > 0.5 ? 1 : 0] += lowest - (fresh.endings.classes[coil] == 0 ? 1 : 0);
    errors[risk > 0.2 ? 3 : 2] += risk - fresh.endings.rejected[coil];
  }
  EXPECT_THAT(errors, testing::Each(testing::DoubleNear(0, 60)));
}

TEST(ForkModel, OffersNoRouteBeyondWhatItHasCarried) {
  constexpr int kWidth = 1;
  SimulatedFork history = Plant(RouteEffects::kNone, 23);
  // Route 0 is far the best, but takes nothing wider than 1,400 mm.
  for (int coil = 0; coil < 3000; ++coil) {
    int& taken = history.choices.taken[coil];
    if (taken == 0 && history.choices.x(coil, kWidth) > 1400) taken = 1;
    history.choices.y[coil] += taken == 0 ? 0.2 : 0;
  }
  const ForkModel model = Train(history).model;
  Matrix unit = history.choices.x.colwise().mean();
  EXPECT_EQ(model.Advise(unit, 0b111).route, 0);
  EXPECT_NE(model.Advise(unit, 0b110).route, 0);
  unit(0, kWidth) = 1401;
  EXPECT_NE(model.Advise(unit, 0b111).route, 0);
  EXPECT_EQ(model.Advise(unit, 0b111).objections[0], kWidth);
  EXPECT_EQ(model.Advise(unit, 0b001).basis, Basis::kUnlikeHistory);
}

TEST(ForkModel, AnswersAlikeOnceStoredAndRefusesAnotherShape) {
  const SimulatedFork history = Plant(RouteEffects::kNonLinear, 20);
  const ForkModel model = Train(history).model;
  ASSERT_FALSE(model.outcome.trees.empty());
  const ForkShape shape = {.inputs = 8, .routes = 3, .classes = 4};
  stored::Fork stored = SaveFork(model, shape);
  ForkModel loaded = Must(LoadFork(stored, shape));
  loaded.gain_is_shown = model.gain_is_shown;
  for (int coil = 0; coil < 200; ++coil) {
    const Advice before = model.Advise(history.choices.x.row(coil), ~0U),
                 after = loaded.Advise(history.choices.x.row(coil), ~0U);
    ASSERT_TRUE(before.route == after.route && before.leaf == after.leaf && before.basis == after.basis &&
                before.expected == after.expected && before.chances == after.chances &&
                before.reject_risks == after.reject_risks &&
                before.class_probabilities == after.class_probabilities &&
                before.objections == after.objections);
  }
  EXPECT_THAT(LoadFork(stored, {.inputs = 9, .routes = 3, .classes = 4}),
              test::FailsWith(absl::StatusCode::kDataLoss, "does not fit"));
  stored.mutable_nodes(0)->set_above(0);
  EXPECT_THAT(LoadFork(stored, shape), test::FailsWith(absl::StatusCode::kDataLoss, "does not fit"));
}

}  // namespace
}  // namespace tundish::route
