// Confirmed causes, and cases that are appended to a model's dataset.
#pragma once

#include "common/datasets/dataset_service.h"
#include "common/server/metrics.h"

namespace tundish::diagnosis {

// For the process's DatasetService.
datasets::Learner LearnerOf(datasets::Stores& stores);

// The share of the latest confirmed causes that had been ranked first. Nothing for a model of another kind.
absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& model);

}  // namespace tundish::diagnosis
