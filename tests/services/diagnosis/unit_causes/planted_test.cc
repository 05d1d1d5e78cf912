#include "tests/services/diagnosis/unit_causes/planted.h"

#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

TEST(PlantedCauses, ComeFirstTwiceAsOftenWithSignsOrWithConfirmedCases) {
  const auto stack = Must(Stack::Start({"--only", "graph,diagnosis"}));
  const PlantedScores signs = Must(ScorePlantedCauses(*stack, {.seed = 3, .heats = 500}));
  EXPECT_GT(signs.graph_alone, 0.2);
  EXPECT_GT(signs.with_readings, 2 * signs.graph_alone);
  const PlantedScores learnt =
      Must(ScorePlantedCauses(*stack, {.seed = 3, .heats = 500, .confirmed = {100}, .has_signs = false}));
  EXPECT_EQ(learnt.with_readings, learnt.graph_alone);
  EXPECT_GT(learnt.with_confirmed[0], 2 * learnt.graph_alone);
}

}  // namespace
}  // namespace tundish::test
