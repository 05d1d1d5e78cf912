// Scoring a link model on a file of test triples.
#pragma once

#include <functional>

#include "common/jobs/worker.h"
#include "common/links/scorer.h"
#include "common/links/triple_file.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::links {

struct TestSet {
  // The model's, and the entities that only the test triples have.
  LinkData data;
  int graph_revision = 0;
  NumberedTriples file;
};

// Fails if the model was trained on any of the triples.
absl::StatusOr<TestSet> ReadTestSet(const LinkData& trained_on, int graph_revision, const Table& table);

// Ranks among all entities, leaving out the other answers that training, validation and test triples give.
// The scorer goes by the test set's numbers. `progress` gets the share that is done. The model's version is
// left for the caller to fill in.
absl::StatusOr<link_prediction::v1::Evaluation> Evaluate(const Scorer& scorer, const TestSet& test,
                                                         const std::function<void(double)>& progress = {});

// The same as the work of a job, which it finishes. `file` names the test triples.
absl::Status EvaluateAndFinish(const Scorer& scorer, const TestSet& test, int version, std::string_view file,
                               jobs::JobRun& run);

}  // namespace tundish::links
