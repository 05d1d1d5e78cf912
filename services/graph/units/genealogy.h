// Up from a unit to what it was made from, and down to what was made from it.
#pragma once

#include "common/base/call.h"
#include "services/graph/units/unit_store.h"

namespace tundish::graph::units {

// A unit, then its parents, then theirs. Each comes once, in the nearest generation that has it.
using Lineage = std::vector<std::vector<const Unit*>>;

// Adds the ancestors of all `units` to them.
absl::Status LoadAncestors(UnitStore& store, UnitsById& units);

// `units` holds its ancestors.
Lineage LineageOf(const Unit& unit, const UnitsById& units);

// Each reading and attribute of the nearest generation that has it, unless its units disagree.
struct Inherited {
  common::v1::Record values;
  std::vector<std::string> ambiguous;
};
Inherited Inherit(const Lineage& lineage);

absl::Status Describe(UnitStore& store, std::string_view id, v1::GetUnitResponse& response);
absl::Status Trace(UnitStore& store, const Call& call, const v1::TraceUnitsRequest& request,
                   v1::TraceUnitsResponse& response);

}  // namespace tundish::graph::units
