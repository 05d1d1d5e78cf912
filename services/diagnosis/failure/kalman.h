// A Kalman filter for one sensor: its level, and a slope that drifts.
#pragma once

#include <cmath>

namespace tundish::diagnosis::failure {

// A gap of more steps than this is taken for a stop.
inline constexpr double kStopSteps = 10;

struct Track {
  // Of the last reading. NaN before the first.
  double time = NAN;
  double level = 0;
  // In a step.
  double slope = 0;
  // Their covariance, in units of the measurement's variance.
  double level_variance = 0, covariance = 0, slope_variance = 0;

  // `at` is after `time`. `agility` is the variance that the slope gains in a step, in the same units.
  // Returns how far the reading is from what was expected.
  double Update(double at, double reading, double step, double agility);
};

}  // namespace tundish::diagnosis::failure
