#pragma once

#include "common/datasets/training_rows.h"

namespace tundish::route {

// Runs a datasets::kTrainJob whose settings are a v1::RouteSettings.
absl::Status RunTraining(datasets::Stores& stores, jobs::JobRun& run);

}  // namespace tundish::route
