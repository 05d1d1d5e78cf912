#include "services/property/method/calibration.h"

#include "common/base/status.h"
#include "common/learning/blending.h"
#include "common/learning/conformal.h"
#include "services/property/method/spread.h"

namespace tundish::property {

absl::StatusOr<Calibration> Calibrate(const TargetData& data, const HeldOut& held_out, const Ranking& ranking,
                                      uint32_t seed) {
  using Eigen::placeholders::all;
  const Rows& rows = held_out.rows;
  const gcn::Examples examples = data.ExamplesOf(rows, {});
  const std::vector<int> groups = learning::Take(data.coils.set.groups, rows);
  const int group_count = absl::flat_hash_set<int>(groups.begin(), groups.end()).size();
  const std::vector<int> folds = learning::GroupFolds(groups, kFolds, seed);
  std::vector<learning::Split> splits;
  for (int fold = 0; fold < kFolds; ++fold) {
    learning::Split& split = splits.emplace_back(learning::HoldOut(folds, fold));
    // One enormous group may be all that was held out.
    if (split.train.empty()) split.train = split.held_out;
  }

  Calibration calibration{.weights = learning::BlendWeights(held_out.predicted, examples.y, group_count),
                          .blend = Vector(rows.size()),
                          .covered = std::vector<bool>(rows.size())};
  for (const auto& [others, these] : splits) {
    calibration.blend(these) = learning::Blend(
        held_out.predicted(these, all),
        learning::BlendWeights(held_out.predicted(others, all), examples.y(others), group_count));
  }

  const Matrix inputs = data.coils.set.x(rows, all);
  std::vector<float> gap_errors(inputs.cols());
  for (int input = 0; input < inputs.cols(); ++input) {
    // The more often it was missing in training, the more of that error is in the mean error already.
    gap_errors[input] =
        ranking.features[input].gap_error * inputs.col(input).array().isFinite().cast<float>().mean();
  }
  const Vector errors = examples.y - calibration.blend;
  ASSIGN_OR_RETURN(const Spread::Fitted spread, Spread::Fit({inputs, examples.x, held_out.predicted}, errors,
                                                            folds, group_count, gap_errors, seed));
  calibration.spread = spread.stored;
  calibration.errors = errors.cwiseQuotient(spread.held_out);
  calibration.quantile = learning::ConformalQuantile(calibration.errors, kCoverage);
  for (const auto& [others, these] : splits) {
    const float quantile = learning::ConformalQuantile(calibration.errors(others), kCoverage);
    for (const int row : these) calibration.covered[row] = std::abs(calibration.errors[row]) <= quantile;
  }
  return calibration;
}

}  // namespace tundish::property
