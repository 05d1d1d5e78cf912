
#include "common/base/status.h"
#include "common/jobs/dispatcher.h"
#include "common/server/handlers_of.h"
#include "common/snapshot/following.h"
#include "services/reasoning_evaluator/rule_service.h"

namespace tundish::reasoning_evaluator {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto job_store, jobs::JobStore::Open(*database, process.name()));
  ASSIGN_OR_RETURN(const auto registry, model_registry::Registry::Open(*database, process.name()));

  ASSIGN_OR_RETURN(const auto rulings, Rulings::Open(*database));
  ASSIGN_OR_RETURN(const auto graph, process.Connect("graph"));
  ASSIGN_OR_RETURN(const auto miner, process.ConnectRemote());
  Workshop workshop{snapshot::Follower(graph), miner, job_store, {registry, rules::RuleModel::Load}, rulings};
  if (jobs::IsWorker()) return jobs::Work(job_store, RuleJobRunners(workshop));

  RuleService service(workshop);
  const Periodic following = snapshot::KeepFollowing(workshop.graphs, process.metrics());
  const Periodic upkeep(absl::Seconds(30), [&] {
    process.metrics().SetGauge("tundish_miner_up", "1 if the rule miner answers this service.", {},
                               service.MinerProblem().empty() ? 1 : 0);
  });
  const jobs::Dispatcher dispatcher(job_store, jobs::DispatcherOptions::Of(process), process.metrics());
  return process.Serve(server::HandlersOf(service));
}

}  // namespace
}  // namespace tundish::reasoning_evaluator

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "reasoning_evaluator",
       .description = "Grounds and weights rules, and proves new facts with them.",
       .calls = {"graph"},
       .remote = "rule_miner",
       .runs_jobs = true},
      argc, argv, tundish::reasoning_evaluator::Run);
}
