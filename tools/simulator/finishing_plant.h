// A simulated finishing plant, where the best route of every coil is known. It is fitted to no real plant.
#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/table/table.h"

namespace tundish::simulator {

inline constexpr std::array<std::string_view, 2> kPicklingLines = {"Push pickling", "Turbulent pickling"};
inline constexpr std::array<std::string_view, 3> kAnnealingLines = {
    "Batch annealing", "Continuous annealing 1", "Continuous annealing 2"};

// How a route's effect depends on the coil.
enum class RouteEffects { kNone, kLinear, kNonLinear };

struct FinishingOptions {
  int coils = 3000;
  // Draws the routes' effects and the operators' habits.
  uint32_t plant = 0;
  // Draws the coils.
  uint32_t seed = 0;
  RouteEffects effects = RouteEffects::kNonLinear;
  // An event log with two forks, pickling and annealing, or else a row for each coil at the second alone.
  bool as_log = false;
};

struct Finishing {
  struct Truth {
    std::string coil_id;
    // Expected on each annealing line, after each pickling line. With one fork, pickling makes no difference.
    std::array<std::array<double, kAnnealingLines.size()>, kPicklingLines.size()> efficiency;
    // What the operators chose.
    int pickling, annealing;
  };

  // Either coil_id, 8 inputs, line, price, cost and scrapped; or coil_id, aggregate, time, the same inputs,
  // price, cost and scrapped, where each value stands in the step that makes it known.
  Table history;
  std::vector<Truth> truth;
};

// Operators send hard material down the route that is best on average, so that it looks worst. Every route
// has a chance of at least 6 %.
absl::StatusOr<Finishing> SimulateFinishing(const FinishingOptions& options);

// coil_id, pickling, annealing, expected_efficiency: a row for each coil and whole route.
absl::StatusOr<Table> TruthTable(const Finishing& finishing);

}  // namespace tundish::simulator
