// What their labels say of a query's candidates.
#pragma once

#include "common/learning/matrix.h"
#include "common/rules/fact_index.h"
#include "services/link_prediction/blend/label_index.h"

namespace tundish::link_prediction::blend {

inline constexpr int kLabelFeatures = 19;

// [candidates, kLabelFeatures]. `borrowed` are the answers of entities that are called like the given one.
learning::Matrix LabelEvidence(const rules::FactIndex& facts, const LabelIndex& labels,
                               const links::Query& query, std::vector<Weighted> borrowed,
                               std::span<const int32_t> candidates);

}  // namespace tundish::link_prediction::blend
