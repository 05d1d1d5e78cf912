// What each column of a sheet of units is.
#pragma once

#include <string>
#include <vector>

#include "common/datasets/frame.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph::units {

// One for each column: as the request says, or else as its name and cells suggest.
absl::StatusOr<std::vector<v1::UnitColumnRole>> RolesOf(const datasets::Frame& frame,
                                                        const v1::ImportUnitsRequest& request);

// Fails unless one column names the unit, and no role that takes one column has two.
absl::Status CheckRoles(const datasets::Frame& frame, const std::vector<v1::UnitColumnRole>& roles);

// Of the units in a column of heats, slabs or coils: "billet" for a column "billet no".
std::string KindIn(std::string_view column, v1::UnitColumnRole role);

}  // namespace tundish::graph::units
