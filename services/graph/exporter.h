#pragma once

#include "common/snapshot/snapshot.h"
#include "common/table/table.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// A table that an import reads back. It has a weight or a role column only if it needs one.
absl::StatusOr<Table> Export(const snapshot::Snapshot& graph, v1::ExportContent content);

}  // namespace tundish::graph
