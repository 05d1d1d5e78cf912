// Rules that name an entity, found by counting.
#pragma once

#include <absl/status/statusor.h>

#include "common/rules/fact_index.h"

namespace tundish::reasoning_evaluator {

// For each head that at least two entities have, its most confident bodies. At most a million, on all cores.
absl::StatusOr<std::vector<rules::EntityRule>> MineEntityRules(const rules::FactIndex& facts);

// Sets its support and confidence.
void Measure(const rules::FactIndex& facts, rules::EntityRule& rule);

// The entities that an atom holds for.
std::vector<int32_t> Holders(const rules::FactIndex& facts, rules::Atom atom);

}  // namespace tundish::reasoning_evaluator
