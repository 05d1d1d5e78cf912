// A column of times: plain numbers, or dates as people and spreadsheets write them.
#pragma once

#include <string>
#include <vector>

#include "common/datasets/frame.h"

namespace tundish::datasets {

struct Times {
  // One for each row. NaN where the cell is missing or is not a time.
  std::vector<double> values;
  // True if they are dates. Those are in seconds since 1970, and in UTC unless the cell has an offset.
  bool dated = false;
};

// Dates start with the year, or end in it: 2026-03-01T08:00:00+01:00, 1.3.2026 08:00, 1 Mar 2026, 20260301,
// 3/1/2026 8:00 AM. With slashes or dashes the column's cells must show whether the day or the month comes
// first, or it fails.
absl::StatusOr<Times> ReadTimes(const Series& series);

// The number, or the date in ISO 8601.
std::string TimeAsText(double time, bool dated);

}  // namespace tundish::datasets
