#pragma once

#include "common/server/server.h"
#include "common/store/database.h"

namespace tundish::graph {

// Creates the units' tables and mounts their service, which the handlers keep alive.
absl::Status MountUnits(store::Database& database, server::Handlers& handlers);

}  // namespace tundish::graph
