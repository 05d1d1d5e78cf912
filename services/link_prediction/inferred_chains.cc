#include "services/link_prediction/inferred_chains.h"

#include <absl/container/flat_hash_set.h>

namespace tundish::link_prediction {
namespace {

using snapshot::EntityId;

// The model is asked behind so many recorded direct causes and inferred ones, and gives so many causes each
// time.
constexpr size_t kBehindRecorded = 3, kBehindInferred = 2, kCausesAStep = 2;

// `start`, then `cause`, then the best recorded chain behind that. None if the cause is on the chain already.
std::optional<InferredChain> Extended(const Predictor& predictor, EntityId defect, InferredChain start,
                                      const InferredCause& cause, int hops) {
  std::vector<snapshot::Support>& steps = start.chain.steps;
  const auto is_on = [&](EntityId entity) {
    return entity == defect || std::ranges::count(steps, entity, &snapshot::Support::entity) > 0;
  };
  if (is_on(cause.entity)) return std::nullopt;
  const snapshot::Chain behind = ChainsBehind(predictor, defect, cause.entity,
                                              {.chains = 1, .hops = hops - static_cast<int>(steps.size())})
                                     .chains[0];
  start.chain.end = behind.end;
  for (const snapshot::Support& step : behind.steps) {
    if (is_on(step.entity)) {
      start.chain.end = snapshot::ChainEnd::kCycle;
      break;
    }
    steps.push_back(step);
  }
  start.inferred.push_back(cause);
  start.probability *= cause.probability;
  return start;
}

}  // namespace

snapshot::CauseChains ChainsBehind(const Predictor& predictor, EntityId defect, EntityId cause,
                                   const snapshot::ChainLimits& limits) {
  // The effect is only kept off the chains, as the cause is anyway.
  return snapshot::FindChainsBehind(predictor.graph(), predictor.IsStranger(defect) ? cause : defect, {cause},
                                    limits);
}

std::vector<InferredChain> InferChains(const Predictor& predictor, EntityId defect,
                                       std::span<const InferredCause> direct,
                                       std::span<const snapshot::CauseChains> recorded, int hops,
                                       size_t count) {
  std::vector<InferredChain> chains, starts;
  for (const InferredCause& cause : direct) {
    if (auto chain = Extended(predictor, defect, {}, cause, hops)) chains.push_back(*std::move(chain));
  }
  // Behind a direct cause, and where the record ends.
  for (const snapshot::CauseChains& cause : recorded | std::views::take(kBehindRecorded))
    starts.insert(starts.end(), {{.chain = {{cause.cause()}}}, {.chain = cause.chains[0]}});
  std::ranges::copy(chains | std::views::take(kBehindInferred), std::back_inserter(starts));

  absl::flat_hash_set<EntityId> asked;
  for (const InferredChain& start : starts) {
    const EntityId last = start.chain.steps.back().entity;
    if (start.chain.steps.size() >= hops || !asked.insert(last).second) continue;
    for (const InferredCause& cause :
         InferCauses(predictor, last, kCausesAStep).value_or(std::vector<InferredCause>())) {
      if (auto chain = Extended(predictor, defect, start, cause, hops)) chains.push_back(*std::move(chain));
    }
  }
  std::ranges::stable_sort(chains, std::greater(), &InferredChain::probability);
  chains.resize(std::min(chains.size(), count));
  return chains;
}

}  // namespace tundish::link_prediction
