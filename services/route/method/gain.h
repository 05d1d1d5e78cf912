// What advice would have earned, estimated from units that the operators routed.
#pragma once

#include <span>

namespace tundish::route {

// The inverse of a unit's chance to take the route that it took, capped so that a few units cannot decide
// all. `share` is that route's share of all units.
float InverseChance(float chance, float share);

// Advice against what was done, for one unit.
struct Comparison {
  // The doubly robust score of the advised route, less the unit's own outcome.
  double Gain() const { return expected_if_advised + weight * (outcome - expected_as_taken) - outcome; }

  double outcome = 0, expected_as_taken = 0, expected_if_advised = 0;
  // Its InverseChance if it went as advised, else 0.
  double weight = 0;
};

// Of a unit, on average, with its 95 % interval.
struct Gain {
  // Whether history shows that there is a gain.
  bool IsShown() const { return lower > 0 && effective_units >= 30; }

  double value = 0, lower = 0, upper = 0;
  // As many units as would tell as much if all had gone as advised (Kish's formula).
  double effective_units = 0;
};

// The summed squares that noise would give the units' gains if it were alike for all. Their own are too small
// whenever a rare loss, such as scrap, happens to spare the units with the greatest weights.
double NoiseIn(std::span<const Comparison> units);

// The units of a group count as one observation, and `noise` is the least that their squared deviations count
// for. Leaves `effective_units` at 0.
Gain MeanGain(std::span<const double> gains, std::span<const int> groups, double noise);

Gain EstimateGain(std::span<const Comparison> units, std::span<const int> groups);

}  // namespace tundish::route
