// Whole chains behind a defect that mix recorded and inferred steps.
#pragma once

#include "common/snapshot/cause_chains.h"
#include "services/link_prediction/inferred_causes.h"

namespace tundish::link_prediction {

struct InferredChain {
  // An inferred step has no facts.
  snapshot::Chain chain;
  // One for each such step, in order.
  std::vector<InferredCause> inferred;
  // The product of theirs.
  double probability = 1;
};

// The recorded chains behind an inferred cause of `defect`, which may be a stranger.
snapshot::CauseChains ChainsBehind(const Predictor& predictor, snapshot::EntityId defect,
                                   snapshot::EntityId cause, const snapshot::ChainLimits& limits);

// The `count` likeliest. They start with one of the `direct` causes, or infer a step behind the first few
// recorded ones.
std::vector<InferredChain> InferChains(const Predictor& predictor, snapshot::EntityId defect,
                                       std::span<const InferredCause> direct,
                                       std::span<const snapshot::CauseChains> recorded, int hops,
                                       size_t count);

}  // namespace tundish::link_prediction
