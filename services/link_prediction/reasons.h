// What speaks for an inferred link: a rule, a path, a similar recorded case.
#pragma once

#include "services/link_prediction/predictor.h"

namespace tundish::link_prediction {

using Reasons = google::protobuf::RepeatedPtrField<v1::Reason>;

// At least one for each of the answers to a query. All are in the graph's ids.
std::vector<Reasons> Explain(const Predictor& predictor, const Query& query,
                             std::span<const int32_t> answers);

}  // namespace tundish::link_prediction
