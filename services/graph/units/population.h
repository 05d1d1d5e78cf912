// From stored units to the population that associations are sought in.
#pragma once

#include "common/base/call.h"
#include "services/graph/units/associations.h"
#include "services/graph/units/unit_store.h"

namespace tundish::graph::units {

// Each unit has its ancestors' readings, attributes and machines too. Notes in `response` what was chosen.
absl::StatusOr<Population> LoadPopulation(UnitStore& store, const Call& call,
                                          const v1::FindAssociationsRequest& request,
                                          v1::FindAssociationsResponse& response);

}  // namespace tundish::graph::units
