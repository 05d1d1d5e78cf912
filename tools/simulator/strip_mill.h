// A simulated hot-strip mill. Its formulas have the form and rough size of the published ones, and are fitted
// to no plant.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>

#include "common/table/table.h"

namespace tundish::simulator {

// For cold rolling, all coils are of one grade and at most 4 mm thick.
enum class StripOrder { kAny, kForColdRolling };

// Coils of seven grades, about four to a heat: coil_id, heat_id, grade, 12 elements in mass %, 22 process
// values, then yield_mpa, tensile_mpa and elongation_pct. A seed gives the same coils, and a longer run
// starts with a shorter one.
absl::StatusOr<Table> SimulateStrip(int coils, uint32_t seed, StripOrder order = StripOrder::kAny);

// Limits for those grades, made up to suit the simulation: a sheet for ImportSpecifications.
absl::StatusOr<Table> StripSpecifications();

}  // namespace tundish::simulator
