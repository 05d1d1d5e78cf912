// The answer to PredictLinks.
#pragma once

#include <span>

#include "common/base/call.h"
#include "services/link_prediction/predictor.h"
#include "services/link_prediction/shared.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// Adds a prediction for each row: its `top` best answers, or why it has none. A row asks for the part that is
// empty or is "?".
absl::Status AddPredictions(const Call& call, std::shared_ptr<const Predictor> predictor,
                            std::span<const TripleRow> rows, int top, bool explain,
                            v1::PredictLinksResponse& response);

}  // namespace tundish::link_prediction
