// A table's histories, cut at each failure.
#pragma once

#include "services/diagnosis/failure/readings.h"

namespace tundish::diagnosis::failure {

struct Life {
  int machine = 0;
  // In order of time. Some may have problems, or be stops.
  std::vector<int> rows;
  double start = 0, end = 0;
  bool failed = false;
  // True if the clock has run on from the life before.
  bool after_repair = false;
};

// Whether some machine has both rows that are marked as failed and rows that are not.
bool FailureMarksRows(const Readings& readings);

// With `marks_rows`, a life ends at the first of a run of marked rows, and the rest of the run get a problem.
// Otherwise a mark says that the machine fails at its last row. Fails if a machine has two rows for one time
// whose sensors disagree.
absl::StatusOr<std::vector<Life>> CutIntoLives(Readings& readings, bool marks_rows);

}  // namespace tundish::diagnosis::failure
