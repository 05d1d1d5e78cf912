// Numbers as people type them: decimal commas, grouped thousands, percentages.
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "common/table/table.h"

namespace tundish {

struct NumberColumn {
  // One for each row of the table. NaN where a cell is missing or is not a number.
  std::vector<double> values;
  // Rows whose cell is filled with something other than a number or a usual word for missing, such as n/a.
  std::vector<int> unreadable_rows;
};

// Empty, or a usual word for that, such as n/a.
bool MeansMissing(std::string_view cell);

// Reads a column from `first_row` on. Whether "1,234" or "1.234" has a decimal mark is settled by the
// column's other cells, then by the other columns. If nothing settles it, a point is a decimal mark and a
// comma an error.
absl::StatusOr<NumberColumn> ParseNumbers(const Table& table, int column, int first_row);

}  // namespace tundish
