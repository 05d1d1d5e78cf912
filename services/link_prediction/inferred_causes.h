#pragma once

#include <vector>

#include "services/link_prediction/predictor.h"

namespace tundish::link_prediction {

// A direct cause that the graph does not record.
struct InferredCause {
  snapshot::EntityId entity;
  // The query that it answers, whose relation the fact would most likely have.
  Query query;
  double probability;
};

// At most `count`, likeliest first. Each is an entity that takes part in some causal fact, is no remedy for
// anything, and has no fact with the defect. FAILED_PRECONDITION says why there can be none.
absl::StatusOr<std::vector<InferredCause>> InferCauses(const Predictor& predictor, snapshot::EntityId defect,
                                                       int count);

}  // namespace tundish::link_prediction
