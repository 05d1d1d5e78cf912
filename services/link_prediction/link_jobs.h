// Training, evaluation and suggestions as jobs. A job's spec is its request, with the whole table, and with
// the graph revision (in min_revision) or the model version that the call found.
#pragma once

#include "common/jobs/worker.h"
#include "common/model_registry/live_models.h"
#include "common/snapshot/follower.h"
#include "services/link_prediction/shared.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

inline constexpr std::string_view kTrainJob = "train";
inline constexpr std::string_view kEvaluateJob = "evaluate";
inline constexpr std::string_view kSuggestJob = "suggest";

// The arguments must outlive the runners.
jobs::Runners LinkJobRunners(const snapshot::Follower& graphs, const client::Client& evaluator,
                             const model_registry::LiveModels& models);

}  // namespace tundish::link_prediction
