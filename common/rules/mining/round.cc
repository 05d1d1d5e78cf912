#include "common/rules/mining/round.h"

#include <absl/container/flat_hash_set.h>

#include <cmath>
#include <map>
#include <numeric>

#include "common/base/deadline.h"
#include "common/base/status.h"
#include "common/learning/parallel.h"
#include "common/rules/mining/chain_trials.h"
#include "common/rules/mining/chain_weights.h"
#include "common/rules/mining/entity_rules.h"
#include "common/rules/mining/path_sampling.h"

namespace tundish::rules {
namespace {

// Chains that go to the miner, for each relation.
constexpr size_t kBest = 100;
// Sampled for each relation in the first round, and more in each later one.
constexpr size_t kFirstBodies = 2'500, kMoreBodies = 500;
constexpr double kEdgesARound = 6e9;

// For all steps in a round, shared by the square roots of their facts.
double EdgesFor(const FactIndex& facts, Step step) {
  double total = 0;
  for (Step other = 0; other < facts.steps(); ++other) total += std::sqrt(facts.FactCount(other));
  return kEdgesARound * std::sqrt(facts.FactCount(step)) / total;
}

// The largest first, so that no core is left with one at the end.
absl::Status ForEachStep(const FactIndex& facts, absl::FunctionRef<void(Step)> work, Watch watch) {
  std::vector<Step> steps(facts.steps());
  std::iota(steps.begin(), steps.end(), 0);
  std::ranges::stable_sort(steps, std::greater(), [&](Step step) { return facts.FactCount(step); });
  return learning::ForEach(steps.size(), [&](size_t i) { return work(steps[i]), absl::OkStatus(); }, watch);
}

// A softmax of the scores would leave all to one chain, so their shares go by their square roots.
void ChooseBest(int32_t relation, const std::map<Body, float>& contributions, const Proposals& proposals,
                std::vector<rule_miner::v1::ChainRule>& best) {
  float least_prior = 0;
  for (const auto& [body, log_prior] : proposals.log_priors) least_prior = std::min(least_prior, log_prior);
  std::vector<std::pair<float, const Body*>> scored;
  for (const auto& [body, contribution] : contributions) {
    const auto prior = proposals.log_priors.find(body);
    if (contribution > 0)
      scored.emplace_back(contribution + (prior == proposals.log_priors.end() ? least_prior : prior->second),
                          &body);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& one) { return one.first; });
  scored.resize(std::min(scored.size(), kBest));
  const auto weight = [&](float score) { return std::sqrt(1 + score - scored.back().first); };
  float total = 0;
  for (const auto& [score, body] : scored) total += weight(score);
  for (const auto& [score, body] : scored) {
    rule_miner::v1::ChainRule& rule = best.emplace_back();
    rule.set_head(relation);
    rule.mutable_body()->Assign(body->begin(), body->end());
    rule.set_share(weight(score) / total);
  }
}

}  // namespace

absl::StatusOr<std::vector<Proposals>> SampleProposals(const FactIndex& facts, int round, uint32_t seed,
                                                       Watch watch, absl::Time deadline) {
  std::vector<Proposals> proposals(facts.steps() / 2);
  RETURN_IF_ERROR(learning::ForEach(
      proposals.size(),
      [&](size_t relation) {
        if (absl::Now() > deadline) return absl::OkStatus();
        std::vector<Body>& bodies = proposals[relation].bodies =
            SampleBodies(facts, 2 * relation, seed + round);
        bodies.resize(std::min<size_t>(bodies.size(), kFirstBodies + kMoreBodies * round));
        return absl::OkStatus();
      },
      watch));
  return proposals;
}

absl::StatusOr<std::vector<Proposals>> ProposalsOf(const rule_miner::v1::ExchangeRulesResponse& answer,
                                                   int relations) {
  constexpr size_t kMostProposals = 1'000;
  std::vector<Proposals> proposals(relations);
  for (const rule_miner::v1::ChainRule& rule : answer.rules()) {
    const Body body(rule.body().begin(), rule.body().end());
    if (rule.head() < 0 || rule.head() >= relations || body.empty() || body.size() > kMaxSteps ||
        std::ranges::min(body) < 0 || std::ranges::max(body) >= 2 * relations ||
        !std::isfinite(rule.log_prior()) || proposals[rule.head()].bodies.size() == kMostProposals)
      return absl::InternalError("the miner proposed a rule that does not fit the graph");
    if (proposals[rule.head()].log_priors.emplace(body, rule.log_prior()).second)
      proposals[rule.head()].bodies.push_back(body);
  }
  return proposals;
}

absl::Status RunRound(const FactIndex& facts, std::span<const Proposals> proposals, bool keep_all,
                      uint32_t seed, Watch watch, MiningState& state, absl::Time deadline) {
  state.set.steps.resize(facts.steps());

  std::atomic<int> tried = 0, kept = 0;
  const auto work = [&](Step step) {
    if (absl::Now() > deadline) return;
    StepRules& own = state.set.steps[step];
    absl::flat_hash_set<Body> known = {{step}};
    for (const Chain& chain : own.chains) known.insert(chain.body);
    absl::flat_hash_set<Body> before = known;
    std::vector<Body> fresh;
    for (const Body& body : proposals[step / 2].bodies) {
      if (known.insert(AsAsked(body, step)).second) fresh.push_back(AsAsked(body, step));
    }
    const std::vector<Question> questions = QuestionsOf(facts, step, seed);
    TryChains(facts, step, questions, fresh, EdgesFor(facts, step), keep_all, own);
    if (!keep_all) KeepUseful(own);
    const int added =
        std::ranges::count_if(own.chains, [&](const Chain& chain) { return !before.contains(chain.body); });
    if (added > 0) FitWeights(facts, step, questions, own);
    tried += fresh.size();
    kept += added;
  };
  RETURN_IF_ERROR(ForEachStep(facts, work, watch));

  state.best.clear();
  for (int32_t relation = 0; relation < proposals.size(); ++relation) {
    std::map<Body, float> of_relation;
    for (const Step step : {2 * relation, 2 * relation + 1}) {
      for (const Chain& chain : state.set.steps[step].chains)
        of_relation[AsAsked(chain.body, step)] += chain.contribution;
    }
    ChooseBest(relation, of_relation, proposals[relation], state.best);
  }
  reasoning_evaluator::v1::Round& round = state.rounds.emplace_back();
  round.set_number(state.rounds.size() - 1);
  round.set_tried(tried);
  round.set_kept(kept);
  return absl::OkStatus();
}

absl::StatusOr<RuleSet> FitRules(const FactIndex& facts, const RuleSet* offered, uint32_t seed,
                                 absl::Time deadline, Watch watch) {
  constexpr double kSamplingShare = 0.3;
  std::vector<Proposals> proposals(facts.steps() / 2);
  MiningState state;
  if (offered == nullptr) {
    ASSIGN_OR_RETURN(state.set.entity_rules, MineEntityRules(facts));
    ASSIGN_OR_RETURN(proposals, SampleProposals(
                                    facts, 0, seed, [&](double done) { watch(kSamplingShare * done); },
                                    PartWay(deadline, kSamplingShare)));
  } else {
    for (Step step = 0; step < facts.steps(); ++step) {
      for (const Chain& chain : offered->steps[step].chains)
        proposals[step / 2].bodies.push_back(AsAsked(chain.body, step));
    }
    for (EntityRule rule : offered->entity_rules) {
      Measure(facts, rule);
      if (rule.support >= kLeastHits) state.set.entity_rules.push_back(rule);
    }
  }
  RETURN_IF_ERROR(RunRound(
      facts, proposals, /*keep_all=*/false, seed,
      [&](double done) { watch(std::lerp(kSamplingShare, 1, done)); }, state, deadline));
  return std::move(state.set);
}

absl::StatusOr<RuleSet> Remeasured(const FactIndex& facts, const RuleSet& set, uint32_t seed, Watch watch) {
  RuleSet again{.steps = std::vector<StepRules>(facts.steps()), .judge = set.judge};
  const auto work = [&](Step step) {
    std::vector<Body> bodies;
    std::ranges::transform(set.steps[step].chains, std::back_inserter(bodies), &Chain::body);
    const std::vector<Question> questions = QuestionsOf(facts, step, seed);
    TryChains(facts, step, questions, bodies, EdgesFor(facts, step), /*keep_all=*/true, again.steps[step]);
    FitWeights(facts, step, questions, again.steps[step]);
  };
  RETURN_IF_ERROR(ForEachStep(facts, work, watch));
  return again;
}

}  // namespace tundish::rules
