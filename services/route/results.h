// How each unit turned out.
#pragma once

#include "services/route/units.h"

namespace tundish::route {

// Each has one entry for each unit.
struct Results {
  // In the outcome's own unit and direction. NaN where it is not known.
  std::vector<double> outcomes;
  // Empty unless the history marks rejects.
  std::vector<bool> marked;
};

// Whether a cell is the given value, as a number or as a word.
bool Matches(const datasets::Series& series, int row, std::string_view value);

absl::Status CheckCost(double cost);

// The settings' own, or else a yes-or-no column with a name like "scrapped". Unset if there is neither.
v1::ColumnValue RejectMark(const datasets::Frame& frame, const v1::RouteSettings& settings);

// Says on the card how it worked them out. A fault in a row is an error, but from `first_lenient_row` on,
// where rows come from recorded outcomes, it only leaves its unit without one. `scrapped` says which units
// are known from their paths to have been scrapped, and may be empty.
absl::StatusOr<Results> ReadResults(const datasets::Frame& frame, std::span<const Unit> units,
                                    const std::vector<bool>& scrapped, int first_lenient_row,
                                    v1::RouteCard& card);

}  // namespace tundish::route
