// Solving a history's problems, from the last fork back to the first.
#pragma once

#include "services/route/method/fork_model.h"
#include "services/route/problems.h"

namespace tundish::route {

struct Solution {
  // One for each problem.
  std::vector<ForkModel> models;
  // Of the advice that is given: the forks without enough evidence add nothing.
  double gain_in_use = 0;
};

// Adds the forks, with their gains and trees, and the whole gain to the history's card.
absl::StatusOr<Solution> Solve(History& history, std::vector<Problem> problems,
                               absl::FunctionRef<void(double done, const v1::Fork& next)> progress);

}  // namespace tundish::route
