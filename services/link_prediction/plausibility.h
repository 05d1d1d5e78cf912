// The answer to ScoreTriples.
#pragma once

#include "common/base/call.h"
#include "services/link_prediction/predictor.h"

namespace tundish::link_prediction {

// A score for each row, or why it has none.
absl::Status ScoreRows(const Call& call, const Predictor& predictor, std::span<const TripleRow> rows,
                       v1::ScoreTriplesResponse& response);

// The `count` least plausible facts of the graph.
absl::Status ListDoubtful(const Call& call, const Predictor& predictor, size_t count,
                          v1::ScoreTriplesResponse& response);

}  // namespace tundish::link_prediction
