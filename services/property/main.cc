#include "common/base/status.h"
#include "common/datasets/learner_process.h"
#include "services/property/monitor.h"
#include "services/property/property_model.h"
#include "services/property/property_service.h"
#include "services/property/training_job.h"

namespace tundish::property {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(const auto stores, datasets::OpenStores(process, LoadPropertyModel));
  if (jobs::IsWorker())
    return jobs::Work(stores->jobs,
                      {{std::string(datasets::kTrainJob), std::bind_front(RunTraining, std::ref(*stores))}});

  ASSIGN_OR_RETURN(const auto specifications, SpecificationStore::Open(stores->jobs.database()));
  PropertyService service(*stores, *specifications);
  return datasets::ServeLearner(process, *stores, server::HandlersOf(service), SetGauges);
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
