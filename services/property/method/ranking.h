// How much each feature matters to a target.
#pragma once

#include <absl/status/statusor.h>

#include "services/property/method/target_data.h"

namespace tundish::property {

// The rows that all choices are made on: a sample of each side of the first fold.
struct Validation {
  Validation(const TargetData& data, uint32_t seed);

  gcn::Examples train, held_out;
};

struct Ranking {
  struct Feature {
    double pearson = 0;
    // What shuffling it adds to a quick boosted model's validation error, in the target's unit.
    double permutation = 0;
    // The error that not knowing it adds in quadrature, on the learned scale.
    float gap_error = 0;
  };

  std::vector<Feature> features;
  // That model's own error, and the same over the error of predicting the mean.
  double mae = 0;
  double noise = 0;
};

absl::StatusOr<Ranking> RankFeatures(const TargetData& data, const Validation& validation, uint32_t seed);

}  // namespace tundish::property
