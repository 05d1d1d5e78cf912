// Rules that name an entity, found by counting.
#pragma once

#include <absl/status/statusor.h>

#include "common/rules/fact_index.h"

namespace tundish::rules {

// For each head that at least two entities have, its most confident bodies. At most a million, on all cores.
absl::StatusOr<std::vector<EntityRule>> MineEntityRules(const FactIndex& facts);

// Sets its support and confidence.
void Measure(const FactIndex& facts, EntityRule& rule);

// The entities that an atom holds for.
std::vector<int32_t> Holders(const FactIndex& facts, Atom atom);

}  // namespace tundish::rules
