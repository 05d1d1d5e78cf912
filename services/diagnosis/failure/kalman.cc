#include "services/diagnosis/failure/kalman.h"

namespace tundish::diagnosis::failure {

double Track::Update(double at, double reading, double step, double agility) {
  if (std::isnan(time)) {
    // A little more than the slope's variance settles at.
    *this = {
        .time = at, .level = reading, .level_variance = 1, .slope_variance = 2 * std::pow(agility, 0.75)};
    return 0;
  }
  double steps = (at - time) / step;
  if (steps > kStopSteps) {
    // Nothing wears while it stands, but it may start up at another level.
    steps = 1;
    level_variance += 1;
  }
  time = at;
  level += slope * steps;
  level_variance += steps * (2 * covariance + steps * (slope_variance + agility * steps / 3));
  covariance += steps * (slope_variance + agility * steps / 2);
  slope_variance += agility * steps;

  const double surprise = reading - level;
  const double level_gain = level_variance / (level_variance + 1),
               slope_gain = covariance / (level_variance + 1);
  level += level_gain * surprise;
  slope += slope_gain * surprise;
  slope_variance -= slope_gain * covariance;
  covariance *= 1 - level_gain;
  level_variance *= 1 - level_gain;
  return surprise;
}

}  // namespace tundish::diagnosis::failure
