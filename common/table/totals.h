// The rows of totals and averages that people put into their sheets.
#pragma once

#include "common/table/table.h"

namespace tundish {

// "Total:", "Summe", "Average" and the like.
bool NamesTotalOrAverage(std::string_view cell);

// Without such rows at its end. Each has its word in one of the first three columns, where no row above has
// it, and otherwise only numbers. "Average" may be a grade, so without a total it takes 20 rows to tell.
absl::StatusOr<Table> WithoutClosingTotals(Table table);

}  // namespace tundish
