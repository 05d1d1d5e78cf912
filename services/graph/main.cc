#include "common/base/status.h"
#include "common/server/process.h"
#include "services/graph/graph_service.h"
#include "services/graph/units/unit_service.h"

namespace tundish::graph {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const GraphStore store, GraphStore::Open(*database));
  GraphService service(store);
  server::Handlers handlers;
  service.Mount(handlers);
  RETURN_IF_ERROR(MountUnits(*database, handlers));
  return process.Serve(std::move(handlers));
}

}  // namespace
}  // namespace tundish::graph

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "graph", .description = "Keeps the plant's knowledge graphs."}, argc, argv,
      tundish::graph::Run);
}
