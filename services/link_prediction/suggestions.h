// The likeliest facts that a graph lacks.
#pragma once

#include "services/link_prediction/predictor.h"

namespace tundish::link_prediction {

// At most `count`, with that relation if one is given. The model's version is left for the caller to fill in.
absl::StatusOr<v1::Suggestions> Suggest(const Predictor& predictor,
                                        std::optional<snapshot::RelationId> relation, size_t count,
                                        absl::FunctionRef<void(double done)> progress);

}  // namespace tundish::link_prediction
