// The answer to FindRootCauses, put together from a snapshot and a model's suggestions.
#pragma once

#include <span>
#include <string_view>

#include "common/snapshot/cause_chains.h"
#include "services/link_prediction/inferred_causes.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// Fills in all that the graph records. `words` are what the user called the defect.
void AnswerFromRecords(const snapshot::Snapshot& graph, snapshot::EntityId defect, std::string_view words,
                       const snapshot::ChainLimits& limits, v1::FindRootCausesResponse& response);

// Appends each of `causes`, with the recorded chains behind it.
void AddInferredCauses(const snapshot::Snapshot& graph, snapshot::EntityId defect,
                       std::span<const InferredCause> causes, const snapshot::ChainLimits& limits,
                       v1::FindRootCausesResponse& response);

}  // namespace tundish::link_prediction
