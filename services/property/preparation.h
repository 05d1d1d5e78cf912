// From a table to what the method trains on.
#pragma once

#include <string>
#include <vector>

#include "common/datasets/frame.h"
#include "services/property/method/training_set.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

// Reads a table's numbers as this service does.
absl::StatusOr<datasets::Frame> ReadFrame(const Table& table);

struct Prepared {
  // Without the router and the targets' reports. Its `needed` columns are the set's inputs, in order.
  v1::PropertyCard card;
  TrainingSet set;
  // The frame's row for each of the set's.
  std::vector<int> rows;
  std::string heats_in_words;
  // Why the set must not be trained on, if it must not.
  absl::Status objection;
};

// Fails if the settings do not fit the frame. CoilEncoder(prepared.card) turns further rows into the same
// inputs.
absl::StatusOr<Prepared> Prepare(const datasets::Frame& frame, const v1::TrainingSettings& settings);

}  // namespace tundish::property
