// The size of error to expect for a coil, on the learned scale: a mix of the mean error, of the errors of
// coils like it, and of how far the members disagree, widened for each input that is missing.
#pragma once

#include "common/learning/forest.h"
#include "services/property/method/stored_model.pb.h"

namespace tundish::property {

// Each has a row for each coil.
struct Evidence {
  // With their gaps.
  const learning::Matrix& inputs;
  const learning::Matrix& features;
  const learning::Matrix& members;
};

class Spread {
 public:
  struct Fitted {
    saved::Spread stored;
    // For each row, from a forest that did not see its fold.
    learning::Vector held_out;
  };

  // `errors` are held-out ones, from `groups` groups. `gap_errors` has one for each input.
  static absl::StatusOr<Fitted> Fit(const Evidence& evidence, const learning::Vector& errors,
                                    std::span<const int> folds, int groups, std::span<const float> gap_errors,
                                    uint32_t seed);
  static absl::StatusOr<Spread> Load(const saved::Spread& stored, int inputs, int features);

  // Above 0.
  learning::Vector Predict(const Evidence& evidence) const;

 private:
  Spread(saved::Spread stored, learning::Forest forest)
      : stored_(std::move(stored)), forest_(std::move(forest)) {}

  saved::Spread stored_;
  learning::Forest forest_;
};

}  // namespace tundish::property
