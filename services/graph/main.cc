#include "common/base/status.h"
#include "common/jobs/dispatcher.h"
#include "common/server/handlers_of.h"
#include "common/server/process.h"
#include "services/graph/services.h"
#include "services/graph/units/unit_service.h"

namespace tundish::graph {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto services, Services::Open(*database));
  if (jobs::IsWorker()) return jobs::Work(services->jobs(), services->Runners());
  ASSIGN_OR_RETURN(UnitService units, UnitService::Open(*database));
  const jobs::Dispatcher dispatcher(services->jobs(), jobs::DispatcherOptions::Of(process),
                                    process.metrics());
  return process.Serve(server::HandlersOf(*services, units));
}

}  // namespace
}  // namespace tundish::graph

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "graph", .description = "Keeps the plant's knowledge graphs.", .runs_jobs = true}, argc, argv,
      tundish::graph::Run);
}
