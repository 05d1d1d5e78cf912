#include "common/base/status.h"
#include "common/datasets/learner_process.h"
#include "services/route/monitor.h"
#include "services/route/route_model.h"
#include "services/route/route_service.h"
#include "services/route/training_job.h"

namespace tundish::route {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(const auto stores, datasets::OpenStores(process, LoadRouteModel));
  if (jobs::IsWorker())
    return jobs::Work(stores->jobs,
                      {{std::string(datasets::kTrainJob), std::bind_front(RunTraining, std::ref(*stores))}});

  RouteService service(*stores);
  return datasets::ServeLearner(process, *stores, server::HandlersOf(service), SetGauges);
}

}  // namespace
}  // namespace tundish::route

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "route", .description = "Recommends routes.", .runs_jobs = true, .learns = true}, argc, argv,
      tundish::route::Run);
}
