// What the main() of every process that learns from rows shares.
#pragma once

#include "common/datasets/training_rows.h"
#include "common/server/handlers_of.h"
#include "common/server/process.h"

namespace tundish::datasets {

// In the process's database, with the retention of its flags.
absl::StatusOr<std::unique_ptr<Stores>> OpenStores(server::Process& process,
                                                   model_registry::LiveModels::Loader load);

// Sets the metrics of one live model.
using SetGauges = absl::Status (*)(Stores& stores, server::Metrics& metrics, const std::string& model);

// Serves until the process is stopped, and meanwhile runs its jobs, writes its answers and sees to its
// upkeep.
absl::Status ServeLearner(server::Process& process, Stores& stores, server::Handlers handlers,
                          SetGauges set_gauges);

}  // namespace tundish::datasets
