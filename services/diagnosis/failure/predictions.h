// Answering a whole table of histories, with nothing stored.
#pragma once

#include "common/base/call.h"
#include "services/diagnosis/failure/failure_model.h"

namespace tundish::diagnosis::failure {

// The table of a PredictFailuresResponse. `windows` are resolved.
absl::StatusOr<Table> PredictHistories(const Call& call, const FailureModel& model,
                                       const datasets::Frame& frame, const v1::Windows& windows,
                                       bool latest_only);

}  // namespace tundish::diagnosis::failure
