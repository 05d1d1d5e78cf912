#pragma once

#include <memory>
#include <string>

#include "common/datasets/answer_log.h"
#include "common/datasets/dataset_store.h"
#include "common/datasets/training.pb.h"
#include "common/jobs/job_store.h"
#include "common/model_registry/live_models.h"

namespace tundish::datasets {

// What every model of a process that learns from rows derives from.
struct LearntModel : model_registry::Servable {
  stored::Learnt learnt;
};

// What every such process keeps. Safe to share between threads.
struct Stores {
  // `load` makes a LearntModel.
  static absl::StatusOr<std::unique_ptr<Stores>> Open(store::Database& database, const std::string& process,
                                                      model_registry::LiveModels::Loader load);

  // Queues a job, as JobStore::Submit does. If `table` has columns, its `frame` becomes the job's dataset,
  // and neither is stored without the other.
  absl::Status StartTraining(const Call& call, std::string_view kind, std::string_view model,
                             stored::TrainingJob job, const Table& table, const Frame& frame,
                             google::protobuf::Message& response) const;

  jobs::JobStore jobs;
  model_registry::LiveModels models;
  DatasetStore datasets;
  std::unique_ptr<AnswerLog> answers;
  // Of each model, besides the live version and the one before it.
  int keep_automatic_versions = 5;
};

}  // namespace tundish::datasets
