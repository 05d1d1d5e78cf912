#pragma once

#include "common/jobs/worker.h"
#include "services/property/stored_model.pb.h"
#include "services/property/stores.h"

namespace tundish::property {

inline constexpr std::string_view kTrainJob = "train";

// Fails, naming the choices, if the method or the number of outcomes is not valid.
absl::Status CheckSettings(const v1::TrainingSettings& settings);

// Outcomes after which the model is trained again; 0 for never.
int RetrainAfter(const v1::TrainingSettings& settings);

// On its dataset, with its settings and the recorded outcomes.
stored::TrainingJob RetrainingOf(const common::v1::ModelVersion& version);

// Its spec is a stored::TrainingJob.
absl::Status RunTraining(Stores& stores, int keep_automatic_versions, jobs::JobRun& run);

}  // namespace tundish::property
