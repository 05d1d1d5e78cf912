#include "services/route/method/gain.h"

#include <numeric>

namespace tundish::route {

float InverseChance(float chance, float share) { return 1 / std::max(chance, std::min(0.05F, share / 3)); }

double NoiseIn(std::span<const Comparison> units) {
  double errors = 0, factors = 0;
  for (const Comparison& unit : units) {
    errors += std::pow(unit.outcome - unit.expected_as_taken, 2);
    factors += std::pow(unit.weight - 1, 2);
  }
  return errors / units.size() * factors;
}

Gain MeanGain(std::span<const double> gains, std::span<const int> groups, double noise) {
  const double mean = std::reduce(gains.begin(), gains.end()) / gains.size();
  std::map<int, double> deviations;
  for (size_t i = 0; i < gains.size(); ++i) deviations[groups[i]] += gains[i] - mean;
  double squares = 0;
  for (const auto& [group, deviation] : deviations) squares += deviation * deviation;
  const double count = deviations.size();
  // Each unit is scored by advice that the others shaped, and shapes theirs. That can double the variance.
  const double error =
      std::sqrt(2 * std::max(squares, noise) * count / std::max(count - 1, 1.0)) / gains.size();
  return {mean, mean - 1.96 * error, mean + 1.96 * error};
}

Gain EstimateGain(std::span<const Comparison> units, std::span<const int> groups) {
  std::vector<double> gains;
  gains.reserve(units.size());
  double weights = 0, squares = 0;
  for (const Comparison& unit : units) {
    gains.push_back(unit.Gain());
    weights += unit.weight;
    squares += unit.weight * unit.weight;
  }
  Gain gain = MeanGain(gains, groups, NoiseIn(units));
  gain.effective_units = squares > 0 ? weights * weights / squares : 0;
  return gain;
}

}  // namespace tundish::route
