// Scores of predicted numbers.
#pragma once

#include <optional>
#include <span>

#include "common/learning/statistics.h"

namespace tundish::learning {

inline double MeanAbsoluteError(const Vector& measured, const Vector& predicted) {
  return (measured.cast<double>() - predicted.cast<double>()).cwiseAbs().mean();
}

// A score with its 95 % bootstrap interval.
struct Estimate {
  double value = 0, lower = 0, upper = 0;
};

struct RegressionScores {
  Estimate mae;
  // Empty if what was measured does not vary.
  std::optional<Estimate> r2;
  // The share of errors below `tolerance` times the measured value.
  Estimate within;
};

// Whole groups are resampled, since their rows' errors go together. There must be at least one row.
RegressionScores ScoreRegression(const Vector& measured, const Vector& predicted, std::span<const int> groups,
                                 double tolerance, uint32_t seed);

}  // namespace tundish::learning
