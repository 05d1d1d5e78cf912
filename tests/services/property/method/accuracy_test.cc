#include "services/property/method/regressor.h"
#include "tests/services/property/method/reference_sets.h"
#include "tests/support/fixtures.h"

namespace tundish::property {
namespace {

using test::Must;

TEST(HotRolledStrip, IsPredictedBetterThanByLightGbmWithIntervalsThatCover) {
  NEED_DATA("property/strip_hot_rolled.csv.gz");
  double errors = 0, covered = 0, rows = 0;
  for (int fold = 0; fold < 5; ++fold) {
    const test::HeldOutSet set = Must(test::HoldOutFold("strip_hot_rolled", fold));
    const Predictions predicted = Must(Regressor::Load(Must(Train(set.train, {})).bytes))->Predict(set.x);
    const auto measured = set.measured.array();
    errors += (predicted.value - set.measured).cwiseAbs().sum();
    covered +=
        (predicted.lower.col(0).array() <= measured && measured <= predicted.upper.col(0).array()).count();
    rows += set.x.rows();
  }
  EXPECT_EQ(rows, 999);
  // Python's LightGBM has 25.91 MPa on these folds.
  EXPECT_LT(errors / rows, 25.2);
  EXPECT_NEAR(covered / rows, 0.9, 0.03);
}

}  // namespace
}  // namespace tundish::property
