// A tree's splits in the plant's own words and units.
#pragma once

#include "services/route/fork_inputs.h"

namespace tundish::route {

// "width_mm − 310 × thickness_mm > 280", or "grade is not DC04".
std::string ConditionText(const Split& split, bool above, std::span<const Feature> features);

// For each node, the conditions that lead there, joined by "and". A condition that a later one implies is
// left out. "" for the root.
std::vector<std::string> RuleTexts(const ObliqueTree& tree, std::span<const Feature> features);

}  // namespace tundish::route
