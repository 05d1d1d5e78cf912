// Fits the members on all rows to serve, and without each fold to learn how they do on new heats.
#pragma once

#include "services/property/method/members.h"
#include "services/property/method/presets.h"
#include "services/property/method/regressor.h"
#include "services/property/method/selection.h"

namespace tundish::property {

struct HeldOut {
  // All of the target's rows, unless it has very many.
  Rows rows;
  // [rows, members], on the learned scale.
  Matrix predicted;
  // For each row, the mean result of the rows that its members saw.
  Vector baseline;
  int folds = 0;
};

struct Fitted {
  Members members;
  HeldOut held_out;
};

// `observe` gets the epochs of one served network, on a thread of `run`.
absl::StatusOr<Fitted> FitMembers(const TargetData& data, const Selection& selection, const Presets& presets,
                                  Method method, uint32_t seed, const TaskRunner& run,
                                  const neural::EpochObserver& observe);

}  // namespace tundish::property
