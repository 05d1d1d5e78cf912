#include "common/base/status.h"
#include "common/datasets/upkeep.h"
#include "services/route/monitor.h"
#include "services/route/route_model.h"
#include "services/route/route_service.h"
#include "services/route/training_job.h"

namespace tundish::route {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto stores, datasets::Stores::Open(*database, process.name(), LoadRouteModel));
  const auto train = std::bind_front(RunTraining, std::ref(*stores), process.flags().keep_automatic_versions);
  if (jobs::IsWorker()) return jobs::Work(stores->jobs, {{std::string(datasets::kTrainJob), train}});

  RouteService service(*stores);
  server::Handlers handlers;
  service.Mount(handlers);
  return datasets::ServeLearner(process, *stores, std::move(handlers),
                                std::bind_front(SetGauges, std::ref(*stores), std::ref(process.metrics())));
}

}  // namespace
}  // namespace tundish::route

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "route", .description = "Recommends routes.", .runs_jobs = true, .learns = true}, argc, argv,
      tundish::route::Run);
}
