#include "common/base/status.h"
#include "common/datasets/dataset_service.h"
#include "common/datasets/upkeep.h"
#include "services/diagnosis/model_file.h"

namespace tundish::diagnosis {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto stores, datasets::Stores::Open(*database, process.name(), LoaderOf({})));
  datasets::DatasetService service(*stores, {});
  server::Handlers handlers;
  service.Mount(handlers);
  return datasets::ServeLearner(process, *stores, std::move(handlers), nullptr);
}

}  // namespace
}  // namespace tundish::diagnosis

int main(int argc, char** argv) {
  return tundish::server::Process::Main({.name = "diagnosis",
                                         .description = "Diagnoses faults and predicts failures.",
                                         .calls = {"graph"},
                                         .runs_jobs = true,
                                         .learns = true},
                                        argc, argv, tundish::diagnosis::Run);
}
