#pragma once

#include "common/datasets/training_rows.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

// Fails, naming the choices, if the method or the number of outcomes is not valid.
absl::Status CheckSettings(const v1::TrainingSettings& settings);

absl::Status RunTraining(datasets::Stores& stores, jobs::JobRun& run);

}  // namespace tundish::property
