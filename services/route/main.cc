#include "common/base/status.h"
#include "common/datasets/dataset_service.h"
#include "common/datasets/upkeep.h"

namespace tundish::route {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto stores, datasets::Stores::Open(*database, process.name(), nullptr));
  datasets::DatasetService service(*stores, {});
  server::Handlers handlers;
  service.Mount(handlers);
  return datasets::ServeLearner(process, *stores, std::move(handlers), nullptr);
}

}  // namespace
}  // namespace tundish::route

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "route", .description = "Recommends routes.", .runs_jobs = true, .learns = true}, argc, argv,
      tundish::route::Run);
}
