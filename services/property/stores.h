#pragma once

#include <memory>

#include "common/datasets/answer_log.h"
#include "common/datasets/dataset_store.h"
#include "common/jobs/job_store.h"
#include "common/model_registry/live_models.h"
#include "services/property/specifications.h"

namespace tundish::property {

// Everything that the service keeps. Safe to share between threads.
struct Stores {
  static absl::StatusOr<std::unique_ptr<Stores>> Open(store::Database& database);

  jobs::JobStore jobs;
  model_registry::LiveModels models;
  datasets::DatasetStore datasets;
  std::unique_ptr<datasets::AnswerLog> answers;
  std::unique_ptr<SpecificationStore> specifications;
};

}  // namespace tundish::property
