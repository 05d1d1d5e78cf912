#pragma once

#include "common/datasets/training_rows.h"
#include "common/snapshot/follower.h"

namespace tundish::diagnosis {

inline constexpr int kDefaultRetrainAfter = 40;

// The job's settings are a v1::TrainDiagnosisModelRequest without its table.
absl::Status RunTraining(datasets::Stores& stores, const snapshot::Follower& graphs, jobs::JobRun& run);

}  // namespace tundish::diagnosis
