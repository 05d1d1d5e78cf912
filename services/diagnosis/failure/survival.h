// From a score to the distribution of the time to failure: Kaplan-Meier curves of the rows with scores near
// it (Beran's estimator), so machines that are still running count for as long as they were seen.
#pragma once

#include <optional>
#include <span>

#include "services/diagnosis/failure/stored.pb.h"

namespace tundish::diagnosis::failure {

// What followed a reading.
struct Fate {
  // Until the failure, or until the history ends.
  double remaining = 0;
  bool failed = false;
};

// `bandwidth` is in units of the score. `doubt` is the weight of the curve of all rows in each score's.
stored::Survival FitSurvival(std::span<const float> scores, std::span<const Fate> fates, double bandwidth,
                             double doubt);

bool IsWhole(const stored::Survival& survival);

// One score's. It refers to `survival`.
class LifeCurve {
 public:
  LifeCurve(const stored::Survival& survival, double score);

  // Never falls as `window` grows.
  double FailsWithin(double window) const;
  // The time by which `share` have failed, if that is within the horizons.
  std::optional<double> Quantile(double share) const;
  // The mean of ln(time to failure + offset), given that the time is more than `survived`. Survivors of the
  // last horizon count as failing there.
  double MeanLogBeyond(double survived, double offset) const;

 private:
  double At(int horizon) const { return (1 - weight_) * below_[horizon] + weight_ * above_[horizon]; }

  const stored::Survival& survival_;
  const double* below_;
  const double* above_;
  double weight_;
};

// The mean squared error of probabilities of failure within `window`. Rows whose outcome is not known are
// left out, and the others weighted by the inverse of their chance of being known.
double BrierScore(std::span<const double> probabilities, std::span<const Fate> fates, double window);

}  // namespace tundish::diagnosis::failure
