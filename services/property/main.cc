#include "common/base/status.h"
#include "common/datasets/upkeep.h"
#include "services/property/monitor.h"
#include "services/property/property_model.h"
#include "services/property/property_service.h"
#include "services/property/training_job.h"

namespace tundish::property {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto stores, datasets::Stores::Open(*database, process.name(), LoadPropertyModel));
  ASSIGN_OR_RETURN(const auto specifications, SpecificationStore::Open(*database));
  const auto train = std::bind_front(RunTraining, std::ref(*stores), process.flags().keep_automatic_versions);
  if (jobs::IsWorker()) return jobs::Work(stores->jobs, {{std::string(datasets::kTrainJob), train}});

  PropertyService service(*stores, *specifications);
  server::Handlers handlers;
  service.Mount(handlers);
  return datasets::ServeLearner(process, *stores, std::move(handlers),
                                std::bind_front(SetGauges, std::ref(*stores), std::ref(process.metrics())));
}

}  // namespace
}  // namespace tundish::property

int main(int argc, char** argv) {
  return tundish::server::Process::Main({.name = "property",
                                         .description = "Predicts mechanical properties.",
                                         .runs_jobs = true,
                                         .learns = true},
                                        argc, argv, tundish::property::Run);
}
