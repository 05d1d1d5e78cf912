#include "services/graph/units/unit_service.h"

namespace tundish::graph {

absl::Status MountUnits(store::Database&, server::Handlers&) { return absl::OkStatus(); }

}  // namespace tundish::graph
