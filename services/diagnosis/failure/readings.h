// The rows of a table or a batch, as readings of machines.
#pragma once

#include <string>
#include <vector>

#include "common/datasets/times.h"
#include "tundish/diagnosis/v1/failure.pb.h"

namespace tundish::diagnosis::failure {

// It refers to its frame.
struct Readings {
  struct Row {
    // In `machines`; -1 if the row has no machine or no time.
    int machine = -1;
    double time = NAN;
    bool failed = false;
    bool stopped = false;
    // Why it cannot be used, if so.
    std::string problem;
  };

  // The frame may lack the columns of failures and stops. `ids`, one for each row, stand in for missing names
  // of machines.
  static absl::StatusOr<Readings> Of(const datasets::Frame& frame, const v1::FailureSettings& settings,
                                     std::span<const std::string_view> ids = {});

  // Gives a problem to each row with a cell that is no reading. Returns the names that the frame lacks.
  absl::StatusOr<std::vector<std::string>> BindSensors(std::span<const std::string> names);

  // One for each sensor, and NaN if it was not read. False if none was.
  bool Values(int row, std::vector<double>& values) const;

  // Each machine's rows, in the frame's order.
  std::vector<std::vector<int>> RowsByMachine() const;

  const datasets::Frame* frame = nullptr;
  std::vector<std::string> machines;
  std::vector<Row> rows;
  bool dated = false;
  // Null where the frame lacks one.
  std::vector<const datasets::Series*> sensors;
};

// Adds to a list that holds at most 100.
void ListProblem(const datasets::Frame& frame, int row, std::string_view reason,
                 google::protobuf::RepeatedPtrField<common::v1::RowProblem>& list);

}  // namespace tundish::diagnosis::failure
