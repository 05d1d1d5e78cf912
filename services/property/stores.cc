#include "services/property/stores.h"

#include "common/base/status.h"
#include "services/property/property_model.h"

namespace tundish::property {

absl::StatusOr<std::unique_ptr<Stores>> Stores::Open(store::Database& database) {
  const std::string process = "property";
  ASSIGN_OR_RETURN(auto jobs, jobs::JobStore::Open(database, process));
  ASSIGN_OR_RETURN(auto registry, model_registry::Registry::Open(database, process));
  ASSIGN_OR_RETURN(auto datasets, datasets::DatasetStore::Open(database, process));
  ASSIGN_OR_RETURN(auto answers, datasets::AnswerLog::Open(database));
  ASSIGN_OR_RETURN(auto specifications, SpecificationStore::Open(database));
  return std::unique_ptr<Stores>(new Stores{std::move(jobs),
                                            {std::move(registry), LoadPropertyModel},
                                            std::move(datasets),
                                            std::move(answers),
                                            std::move(specifications)});
}

}  // namespace tundish::property
