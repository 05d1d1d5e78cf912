#pragma once

#include "common/snapshot/snapshot.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// Fills in what an import's report can say only once its revision exists.
void CompleteReport(const snapshot::Snapshot& before, const snapshot::Snapshot& after,
                    v1::ImportTableResponse& report);

}  // namespace tundish::graph
