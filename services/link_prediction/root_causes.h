// The answer to FindRootCauses, put together from a snapshot and a model's suggestions.
#pragma once

#include <span>
#include <string_view>

#include "common/snapshot/cause_chains.h"
#include "services/link_prediction/predictor.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// Fills in all that the graph records, and returns its causes. `words` are what the user called the defect.
std::vector<snapshot::CauseChains> AnswerFromRecords(const snapshot::Snapshot& graph,
                                                     snapshot::EntityId defect, std::string_view words,
                                                     const snapshot::ChainLimits& limits,
                                                     v1::FindRootCausesResponse& response);

// Appends `count` inferred causes, with the recorded chains behind them, and as many whole chains.
// FAILED_PRECONDITION says why there can be none.
absl::Status AddInferences(const Predictor& predictor, snapshot::EntityId defect,
                           std::span<const snapshot::CauseChains> recorded, int count,
                           const snapshot::ChainLimits& limits, v1::FindRootCausesResponse& response);

}  // namespace tundish::link_prediction
