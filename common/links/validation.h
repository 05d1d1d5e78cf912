// The triples that a model's settings are chosen on, and its scores on them.
#pragma once

#include <span>

#include "common/links/link_data.h"
#include "common/snapshot/snapshot.h"
#include "common/table/table.h"
#include "tundish/common/v1/models.pb.h"

namespace tundish::links {

struct TrainingInput {
  LinkData data;
  // What the card should say of the validation file, or "".
  std::string note;
};

// `valid` has no columns if none was given. The call runs this too, to refuse at once what the job would.
absl::StatusOr<TrainingInput> ReadTrainingInput(const snapshot::Snapshot& graph, const Table& valid);

// Fails if the validation triples would leave nothing to train on.
absl::Status CheckValidation(const LinkData& data);

// At most `count` of them, in their order.
std::vector<Triple> Sample(const std::vector<Triple>& triples, size_t count, uint32_t seed);

// Of the ranks that the model and counting answers gave to each triple's two ends. Returns the caution that
// they call for, or "".
std::string AddRankScores(std::span<const double> own, std::span<const double> baseline,
                          common::v1::ModelCard& card);

}  // namespace tundish::links
