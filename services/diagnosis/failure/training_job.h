#pragma once

#include "common/datasets/training_rows.h"

namespace tundish::diagnosis::failure {

// Its spec is a datasets::stored::TrainingJob with v1::FailureSettings.
inline constexpr std::string_view kTrainFailureJob = "train-failure";

absl::Status RunFailureTraining(datasets::Stores& stores, jobs::JobRun& run);

}  // namespace tundish::diagnosis::failure
