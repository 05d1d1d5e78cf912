#include "common/datasets/learner_process.h"

#include "common/base/status.h"
#include "common/datasets/upkeep.h"
#include "common/jobs/dispatcher.h"

namespace tundish::datasets {

absl::StatusOr<std::unique_ptr<Stores>> OpenStores(server::Process& process,
                                                   model_registry::LiveModels::Loader load) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(auto stores, Stores::Open(*database, process.name(), std::move(load)));
  stores->keep_automatic_versions = process.flags().keep_automatic_versions;
  return stores;
}

absl::Status ServeLearner(server::Process& process, Stores& stores, server::Handlers handlers,
                          SetGauges set_gauges) {
  Upkeep upkeep(stores, absl::Hours(24) * process.flags().keep_answers_days,
                std::bind_front(set_gauges, std::ref(stores), std::ref(process.metrics())));
  const Periodic checking(absl::Seconds(15), [&] { upkeep.Check(); });
  // What fails to be written stays queued, and the upkeep logs it.
  const Periodic logging(absl::Milliseconds(200), [&] { stores.answers->Flush().IgnoreError(); });
  const jobs::Dispatcher dispatcher(stores.jobs, jobs::DispatcherOptions::Of(process), process.metrics());
  return process.Serve(std::move(handlers));
}

}  // namespace tundish::datasets
