// One round's work on the chains, a relation to a core.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "common/rules/fact_index.h"
#include "services/reasoning_evaluator/mining/mining.h"

namespace tundish::reasoning_evaluator {

// The chains to try for one relation, each from head to tail, best first.
struct Proposals {
  std::vector<rules::Body> bodies;
  // The miner's. A chain that it did not propose counts as its least likely one.
  absl::flat_hash_map<rules::Body, float> log_priors;
};

using Watch = absl::FunctionRef<void(double done)>;

// By relation. Later rounds sample afresh, and reach further down.
absl::StatusOr<std::vector<Proposals>> SampleProposals(const rules::FactIndex& facts, int round,
                                                       uint32_t seed, Watch watch);

// Fails if the answer does not fit the graph.
absl::StatusOr<std::vector<Proposals>> ProposalsOf(const rule_miner::v1::ExchangeRulesResponse& answer,
                                                   int relations);

// Measures the proposals that are new, keeps the useful chains (or all), fits their weights, and chooses the
// best by contribution plus log prior. Adds the round to the state, without its MRR.
absl::Status RunRound(const rules::FactIndex& facts, std::span<const Proposals> proposals, bool keep_all,
                      uint32_t seed, Watch watch, MiningState& state);

// The same chains, measured and weighted on other facts.
absl::StatusOr<rules::RuleSet> Remeasured(const rules::FactIndex& facts, const rules::RuleSet& set,
                                          uint32_t seed, Watch watch);

}  // namespace tundish::reasoning_evaluator
