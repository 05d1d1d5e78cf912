#pragma once

#include <absl/status/status.h>

#include "common/snapshot/snapshot.h"
#include "tundish/graph/v1/questions.pb.h"

namespace tundish::graph {

// Fails only for a request past a limit: a question that cannot be answered is an outcome.
absl::Status Ask(const snapshot::Snapshot& graph, const v1::AskRequest& request, v1::AskResponse& response);

}  // namespace tundish::graph
