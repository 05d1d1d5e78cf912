#include "common/base/status.h"
#include "common/jobs/dispatcher.h"
#include "common/jobs/job_service.h"
#include "common/model_registry/model_service.h"
#include "common/neural/device.h"
#include "common/server/handlers_of.h"
#include "common/snapshot/following.h"
#include "services/link_prediction/link_jobs.h"
#include "services/link_prediction/link_prediction_service.h"

namespace tundish::link_prediction {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto job_store, jobs::JobStore::Open(*database, process.name()));
  ASSIGN_OR_RETURN(const auto registry, model_registry::Registry::Open(*database, process.name()));
  ASSIGN_OR_RETURN(const auto graph, process.Connect("graph"));
  ASSIGN_OR_RETURN(const auto evaluator, process.Connect("reasoning_evaluator"));
  snapshot::Follower graphs(graph);
  model_registry::LiveModels models(registry, LoadLinkModel);
  if (jobs::IsWorker()) return jobs::Work(job_store, LinkJobRunners(graphs, evaluator, models));

  LinkPredictionService service(graphs, models, job_store);
  jobs::JobService job_service(job_store);
  model_registry::ModelService model_service(models);
  ASSIGN_OR_RETURN(const std::string device, neural::ChooseDevice("auto"));
  process.metrics().SetGauge("tundish_training_device",
                             "1 for the device that training takes unless told otherwise.",
                             {{"device", device}}, 1);
  const Periodic following = snapshot::KeepFollowing(graphs, process.metrics());
  const jobs::Dispatcher dispatcher(job_store, jobs::DispatcherOptions::Of(process), process.metrics());
  return process.Serve(server::HandlersOf(service, job_service, model_service));
}

}  // namespace
}  // namespace tundish::link_prediction

int main(int argc, char** argv) {
  return tundish::server::Process::Main({.name = "link_prediction",
                                         .description = "Finds root causes and missing links.",
                                         .calls = {"graph", "reasoning_evaluator"},
                                         .runs_jobs = true},
                                        argc, argv, tundish::link_prediction::Run);
}
