// From a table of histories to what training needs: which columns are sensors, and the lives.
#pragma once

#include "services/diagnosis/failure/lives.h"

namespace tundish::diagnosis::failure {

// It refers to its frame.
struct Prepared {
  v1::FailureCard card;
  // Why training must not start. If it is OK, there are sensors and enough failures.
  absl::Status objection;
  std::vector<std::string> notes;
  Readings readings;
  // With only the rows that can be learnt from.
  std::vector<Life> lives;
  bool failure_marks_rows = false;
  // The usual time between readings, and the median length of the lives that ended.
  double step = 0, usual_life = 0;
};

absl::StatusOr<Prepared> Prepare(const datasets::Frame& frame, const v1::FailureSettings& settings);

// In one of the card's time units. 1 if times are plain numbers.
inline double SecondsIn(std::string_view time_unit) {
  return time_unit == "days" ? 86'400 : time_unit == "hours" ? 3'600 : 1;
}

// 0 if there are none.
double Median(std::vector<double> values);

}  // namespace tundish::diagnosis::failure
