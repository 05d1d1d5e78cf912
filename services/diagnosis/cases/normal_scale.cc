#include "services/diagnosis/cases/normal_scale.h"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

namespace tundish::diagnosis {

stored::NormalScale FitNormalScale(int sign, std::span<const float> sorted) {
  // Few knots keep the scale smooth between clusters of readings.
  constexpr int kKnots = 64;
  stored::NormalScale scale;
  scale.set_sign(sign);
  for (size_t knot = 0; knot <= kKnots; ++knot) {
    const float reading = sorted[knot * (sorted.size() - 1) / kKnots];
    if (knot > 0 && reading == *scale.readings().rbegin()) continue;
    const auto ties = std::ranges::equal_range(sorted, reading);
    const double rank = (ties.begin() - sorted.begin()) + ties.size() / 2.0;
    scale.add_readings(reading);
    scale.add_scores(Eigen::numext::ndtri(rank / sorted.size()));
  }
  return scale;
}

float NormalScore(const stored::NormalScale& scale, float reading) {
  const std::span<const float> readings = scale.readings(), scores = scale.scores();
  const double outside = reading - std::clamp<double>(reading, readings.front(), readings.back());
  if (outside != 0) {
    const double ranges = std::abs(outside) / (static_cast<double>(readings.back()) - readings.front());
    return (outside < 0 ? scores.front() : scores.back()) +
           std::copysign(3 * std::log1p(2 * ranges), outside);
  }
  const size_t next = std::lower_bound(readings.begin() + 1, readings.end(), reading) - readings.begin();
  const double from = readings[next - 1];
  return std::lerp(scores[next - 1], scores[next], (reading - from) / (readings[next] - from));
}

}  // namespace tundish::diagnosis
