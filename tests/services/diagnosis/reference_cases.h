// Scoring on the public tables, with their supplied folds. The benchmarks use it too.
#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <string>
#include <vector>

#include "common/datasets/frame.h"
#include "services/diagnosis/hidden_sign_scores.h"

namespace tundish::test {

struct ReferenceCases {
  std::string name, file, cause;
  // Other faults of the same rows.
  std::vector<std::string> ignore;
  // Columns that are hidden together, one sensor's.
  int sensor_columns = 1;
  // The best of eight reference models in each cell, with 0, 25 and 50 % hidden.
  std::array<double, 3> top_1_percent, log_loss;
};

const std::vector<ReferenceCases>& AllReferenceCases();

absl::StatusOr<datasets::Frame> ReadReferenceCases(const ReferenceCases& set);

using HiddenTallies = std::array<diagnosis::HiddenSignTally, 3>;

// Trains with default settings on the other folds, and adds this one's cases with two draws of hidden signs.
absl::Status ScoreFold(const ReferenceCases& set, const datasets::Frame& frame, int fold,
                       HiddenTallies& tallies);

}  // namespace tundish::test
