#include "common/datasets/stores.h"

#include "common/base/status.h"
#include "common/store/requests.h"

namespace tundish::datasets {

absl::StatusOr<std::unique_ptr<Stores>> Stores::Open(store::Database& database, const std::string& process,
                                                     model_registry::LiveModels::Loader load) {
  ASSIGN_OR_RETURN(auto jobs, jobs::JobStore::Open(database, process));
  ASSIGN_OR_RETURN(auto registry, model_registry::Registry::Open(database, process));
  ASSIGN_OR_RETURN(auto datasets, DatasetStore::Open(database, process));
  ASSIGN_OR_RETURN(auto answers, AnswerLog::Open(database));
  return std::unique_ptr<Stores>(new Stores{
      std::move(jobs), {std::move(registry), std::move(load)}, std::move(datasets), std::move(answers)});
}

absl::Status Stores::StartTraining(const Call& call, std::string_view kind, std::string_view model,
                                   stored::TrainingJob job, const Table& table, const Frame& frame,
                                   google::protobuf::Message& response) const {
  if (table.width() == 0) return jobs.Submit(call, kind, model, job, response);
  ASSIGN_OR_RETURN(const bool done, store::Replay(jobs.database(), call, response));
  if (done) return absl::OkStatus();
  return datasets.Create(call, model, frame, table.Sha256Hex(),
                         [&](const std::string& name, store::Database::Work publish) {
                           job.set_dataset(name);
                           return jobs.Submit(call, kind, model, job, response, publish);
                         });
}

}  // namespace tundish::datasets
