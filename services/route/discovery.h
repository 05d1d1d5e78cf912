// From the ways that units took to the plant's graph: its arcs, rework loops, forks and terminals.
#pragma once

#include "services/route/plant.h"

namespace tundish::route {

// Units that a route needs before it is offered.
inline constexpr int kLeastRouteUnits = 10;

// Fails, naming the row, if a unit went where the given arcs do not lead. Without arcs, all is allowed.
absl::Status CheckPaths(const datasets::Frame& frame, std::span<const Unit> units, const Names& aggregates,
                        const v1::RouteSettings& settings);

// For each unit of a log: whether it ended at an aggregate that is named for scrap or, given `prices`, at a
// dead end where no unit has one.
std::vector<bool> EndedAsScrap(std::span<const Unit> units, const Names& aggregates,
                               const datasets::Series* prices);

// `outcomes` are NaN for units that have not finished. `rejected` has one entry for each unit.
absl::StatusOr<v1::Plant> DiscoverPlant(std::span<const Unit> units, const Names& aggregates,
                                        std::span<const double> outcomes, std::span<const int> rejected,
                                        const std::vector<bool>& scrapped, const v1::RouteSettings& settings);

// The visits at which a unit chose one of a fork's routes: for each fork, the first that did not end in
// rework.
std::vector<int> ChoicesOf(const Unit& unit, const Plant& plant);

}  // namespace tundish::route
