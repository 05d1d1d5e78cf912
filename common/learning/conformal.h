// Conformal calibration: what held-out errors, each divided by the size that was expected of it, say of new
// ones.
#pragma once

#include <span>

#include "common/learning/statistics.h"

namespace tundish::learning {

// The size that a new error stays within with probability `coverage` or more: the ⌈(n + 1) coverage⌉th
// smallest, or the greatest if the errors are too few for that. There must be at least one.
float ConformalQuantile(const Vector& errors, double coverage);

struct Range {
  float least, most;
};

// That several new errors are all in their ranges. `errors` is [rows, ranges], NaN where a row has none. Rows
// that have all the bounded ones tell how they go together; if those are few, they count as independent.
// Never 0 or 1.
double ProbabilityInRanges(const Matrix& errors, std::span<const Range> ranges);

}  // namespace tundish::learning
