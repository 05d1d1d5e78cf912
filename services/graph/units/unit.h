// What a report may say of a unit, and how it joins what is known.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph::units {

using v1::Unit;

// Times are in milliseconds since 1970, and 0 where there is none.
int64_t Ms(const google::protobuf::Timestamp& time);
int64_t TimeOf(const Unit& unit);

// The stored form of an id or a name. `what` names it in the error.
absl::StatusOr<std::string> CleanName(std::string_view what, std::string_view text);

// With names in their stored form; an error if it is malformed or past a limit.
absl::StatusOr<Unit> Cleaned(const Unit& report);

// `report` is clean. Fails if the two cannot be one unit, or would be past a limit.
absl::StatusOr<Unit> Merged(Unit known, const Unit& report);

// True if nothing but its id is known, as of a parent that has not been reported.
bool IsStub(const Unit& unit);

v1::UnitSummary SummaryOf(const Unit& unit);

}  // namespace tundish::graph::units
