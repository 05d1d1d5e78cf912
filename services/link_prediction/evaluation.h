// Scoring a link model on a file of test triples.
#pragma once

#include <functional>

#include "services/link_prediction/link_model.h"
#include "services/link_prediction/triple_file.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

struct TestSet {
  // The model's, and the entities that only the test triples have.
  LinkData data;
  NumberedTriples file;
};

// Fails if the model was trained on any of the triples.
absl::StatusOr<TestSet> ReadTestSet(const LinkModel& model, const Table& table);

// Ranks among all entities, leaving out the other answers that training, validation and test triples give.
// `progress` gets the share that is done. The model's version is left for the caller to fill in.
absl::StatusOr<v1::Evaluation> Evaluate(const LinkModel& model, const TestSet& test,
                                        const std::function<void(double)>& progress = {});

}  // namespace tundish::link_prediction
