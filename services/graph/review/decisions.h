#pragma once

#include "services/graph/draft.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::graph {

// Adds to the revision what the decision on a waiting item means for the graph.
absl::Status DraftDecision(v1::ReviewItem item, const v1::Decision& decision, Draft& draft);

}  // namespace tundish::graph
