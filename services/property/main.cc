#include "common/base/status.h"
#include "common/jobs/dispatcher.h"
#include "services/property/monitor.h"
#include "services/property/property_service.h"
#include "services/property/training_job.h"

namespace tundish::property {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const auto stores, Stores::Open(*database));
  const auto train = std::bind_front(RunTraining, std::ref(*stores), process.flags().keep_automatic_versions);
  if (jobs::IsWorker()) return jobs::Work(stores->jobs, {{std::string(kTrainJob), train}});

  PropertyService service(*stores);
  server::Handlers handlers;
  service.Mount(handlers);
  Monitor monitor(*stores, process.metrics(), absl::Hours(24) * process.flags().keep_answers_days);
  const Periodic monitoring(absl::Seconds(15), [&] { monitor.Check(); });
  // What fails to be written stays queued, and the monitor logs it.
  const Periodic logging(absl::Milliseconds(200), [&] { stores->answers->Flush().IgnoreError(); });
  const jobs::Dispatcher dispatcher(stores->jobs, jobs::DispatcherOptions::Of(process), process.metrics());
  return process.Serve(std::move(handlers));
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
