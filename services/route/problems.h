// A history as learning problems: one for each fork and path that led there, with thin paths pooled.
#pragma once

#include "services/route/history.h"
#include "services/route/method/choices.h"

namespace tundish::route {

// A unit of the history at one of its visits.
struct Passage {
  int unit, visit;
};

struct Problem {
  // Its aggregate, path, units, routes and inputs.
  v1::Fork fork;
  std::vector<Passage> passages;
  // Without the gains at later forks.
  Choices choices;
};

// In the order in which units reach them, and without the units that are `held`, which may be empty. Marks
// the columns on the card that no fork uses. Fails if there is no fork to learn at, or an input gives the
// outcome away.
absl::StatusOr<std::vector<Problem>> MakeProblems(const datasets::Frame& frame, History& history,
                                                  const std::vector<bool>& held = {});

}  // namespace tundish::route
