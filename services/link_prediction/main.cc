#include "common/base/status.h"
#include "common/jobs/dispatcher.h"
#include "common/jobs/job_service.h"
#include "common/model_registry/model_service.h"
#include "services/link_prediction/link_prediction_service.h"

namespace tundish::link_prediction {

static absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto job_store, jobs::JobStore::Open(*database, process.name()));
  ASSIGN_OR_RETURN(const auto registry, model_registry::Registry::Open(*database, process.name()));
  ASSIGN_OR_RETURN(const auto graph, process.Connect("graph"));
  snapshot::Follower graphs(graph);
  model_registry::LiveModels models(registry, nullptr);

  LinkPredictionService service(graphs);
  jobs::JobService job_service(job_store);
  model_registry::ModelService model_service(models);
  server::Handlers handlers;
  service.Mount(handlers);
  job_service.Mount(handlers);
  model_service.Mount(handlers);
  const Periodic following(absl::Seconds(1), [&] { graphs.Poll(); });
  return process.Serve(std::move(handlers));
}

}  // namespace tundish::link_prediction

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "link_prediction", .description = "Root causes and missing links", .calls = {"graph"}, .runs_jobs = true},
      argc, argv, tundish::link_prediction::Run);
}
