#pragma once

#include <vector>

#include "common/datasets/frame.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

bool IsInput(v1::ColumnRole role);
bool HoldsWords(v1::ColumnRole role);

// Each column's name, role, meaning and reason, in the frame's order: as the settings say, else as
// recognised.
absl::StatusOr<std::vector<v1::ColumnReport>> AssignRoles(const datasets::Frame& frame,
                                                          const v1::TrainingSettings& settings);

// Whether the settings name this column's role, which stands against any later suspicion.
bool IsChosen(const v1::ColumnReport& column);

}  // namespace tundish::property
