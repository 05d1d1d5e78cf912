// Inverse design: the smallest change to a coil that meets its limits.
#pragma once

#include <optional>
#include <vector>

#include "common/base/call.h"
#include "services/property/method/regressor.h"
#include "services/property/past_coils.h"

namespace tundish::property {

struct Knob {
  int input;
  // Where it may be set.
  float least;
  float most;
  // What a change is measured in: the input's range in training.
  float range;
};

struct DesignGoal {
  std::vector<Knob> knobs;
  // One for each target.
  std::vector<Bounds> bounds;
  double probability;
};

struct Design {
  // The changed coil, if one was found.
  std::optional<Eigen::RowVectorXf> coil;
  // The greatest probability among the coils that were tried and are near real ones.
  double best_probability = 0;
};

// A seeded search, since trees have no gradient. "Smallest" is the least sum of changes, which favours
// changing few inputs. A coil counts only if it is as near to a past one as real coils are, or as the planned
// one is.
absl::StatusOr<Design> FindDesign(const Call& call, const Regressor& regressor, const PastCoils& past,
                                  const Eigen::RowVectorXf& planned, const DesignGoal& goal);

}  // namespace tundish::property
