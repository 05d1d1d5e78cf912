#include "common/datasets/stores.h"

#include "common/base/status.h"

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

}  // namespace tundish::datasets
