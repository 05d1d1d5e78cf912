// What each column of a history is for.
#pragma once

#include "services/route/units.h"

namespace tundish::route {

// The reasons that the card gives for a log's own columns.
inline constexpr std::string_view kTheUnit = "the unit", kTheStep = "the step", kTheTime = "the time";

// Fills the card's columns from its settings, which may be incomplete, and from the names and cells. Without
// `units`, each row is taken for one.
absl::Status AssignRoles(const datasets::Frame& frame, std::span<const Unit> units, v1::RouteCard& card);

// Whether the user has said that it is known before the fork.
bool IsConfirmed(const v1::RouteColumn& column);

}  // namespace tundish::route
