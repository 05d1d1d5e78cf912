// What the members' held-out predictions give: their weights and the intervals.
#pragma once

#include "services/property/method/cross_validation.h"

namespace tundish::property {

inline constexpr double kCoverage = 0.9;

struct Calibration {
  Vector weights;
  saved::Spread spread;
  float quantile = 0;

  // The rest has a value for each held-out row, and took its weights and quantile from the other folds.
  // On the learned scale.
  Vector blend;
  // The result less the blend, over the spread.
  Vector errors;
  std::vector<bool> covered;
};

absl::StatusOr<Calibration> Calibrate(const TargetData& data, const HeldOut& held_out, const Ranking& ranking,
                                      uint32_t seed);

}  // namespace tundish::property
