// One round's work on the chains, a relation to a core.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/time/time.h>

#include "common/rules/fact_index.h"
#include "common/rules/rule_set.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"
#include "tundish/rule_miner/v1/rule_miner.pb.h"

namespace tundish::rules {

// All that a round leaves for the next.
struct MiningState {
  std::vector<reasoning_evaluator::v1::Round> rounds;
  // Its chains.
  RuleSet set;
  // The best of them, for the miner.
  std::vector<rule_miner::v1::ChainRule> best;
};

// The chains to try for one relation, each from head to tail, best first.
struct Proposals {
  std::vector<Body> bodies;
  // The miner's. A chain that it did not propose counts as its least likely one.
  absl::flat_hash_map<Body, float> log_priors;
};

using Watch = absl::FunctionRef<void(double done)>;

// By relation. Later rounds sample afresh, and reach further down.
absl::StatusOr<std::vector<Proposals>> SampleProposals(const FactIndex& facts, int round, uint32_t seed,
                                                       Watch watch,
                                                       absl::Time deadline = absl::InfiniteFuture());

// Fails if the answer does not fit the graph.
absl::StatusOr<std::vector<Proposals>> ProposalsOf(const rule_miner::v1::ExchangeRulesResponse& answer,
                                                   int relations);

// Measures the proposals that are new, keeps the useful chains (or all), fits their weights, and chooses the
// best by contribution plus log prior. Adds the round to the state, without its MRR.
absl::Status RunRound(const FactIndex& facts, std::span<const Proposals> proposals, bool keep_all,
                      uint32_t seed, Watch watch, MiningState& state,
                      absl::Time deadline = absl::InfiniteFuture());

// The rules that these facts support, with an untrained judge: those of `offered`, or if that is null,
// sampled and counted ones. Relations whose turn comes after `deadline` get no chains.
absl::StatusOr<RuleSet> FitRules(const FactIndex& facts, const RuleSet* offered, uint32_t seed,
                                 absl::Time deadline, Watch watch);

// The same chains, measured and weighted on other facts.
absl::StatusOr<RuleSet> Remeasured(const FactIndex& facts, const RuleSet& set, uint32_t seed, Watch watch);

}  // namespace tundish::rules
