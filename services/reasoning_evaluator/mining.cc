#include "services/reasoning_evaluator/mining.h"

#include <absl/container/flat_hash_set.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/frequency_scorer.h"
#include "common/links/ranking.h"
#include "common/links/validation.h"
#include "common/rules/mining/entity_rules.h"
#include "common/rules/mining/judge_training.h"
#include "common/rules/mining/path_sampling.h"
#include "common/rules/mining/round.h"

namespace tundish::reasoning_evaluator {
namespace {

using links::Triple;
using rules::FactIndex;
using FactsPtr = std::shared_ptr<const FactIndex>;

// Validation triples for the judge, and for a round's MRR.
constexpr size_t kMostJudged = 5'000, kMostInARound = 1'000;
// The share of the progress bar that the rounds take.
constexpr double kRoundsShare = 0.8;

class Mining {
 public:
  Mining(const links::LinkData& data, const MiningOptions& options)
      : data_(data),
        options_(options),
        known_({data.train, data.valid}),
        judged_(links::Sample(data.valid, kMostJudged, options.seed)) {
    const links::AnswerIndex valid({data.valid});
    std::ranges::copy_if(data.train, std::back_inserter(train_),
                         [&](const Triple& fact) { return !valid.Contains(fact); });
    facts_ = IndexOf(train_);
  }

  absl::StatusOr<rules::MiningState> RunRounds() const {
    rules::MiningState state = options_.resume;
    for (int round = state.rounds.size(); round <= Rounds(); ++round) {
      const std::string name = absl::StrCat("round ", round, " of ", Rounds(), ": ");
      const auto report = [&](double done, std::string_view what) {
        options_.progress(kRoundsShare * (round + done) / (Rounds() + 1), absl::StrCat(name, what));
      };
      int contributors = 0;
      ASSIGN_OR_RETURN(
          const std::vector<rules::Proposals> proposals,
          Propose(state, contributors, [&](double done) { report(0.2 * done, "finding chains"); }));
      RETURN_IF_ERROR(rules::RunRound(
          *facts_, proposals, options_.given.has_value(), options_.seed,
          [&](double done) { report(0.2 + 0.8 * done, "grounding and weighting"); }, state));
      ASSIGN_OR_RETURN(const double mrr, MrrOfChains(state.set));
      state.rounds.back().set_mrr(mrr);
      state.rounds.back().set_contributors(contributors);
      RETURN_IF_ERROR(options_.save(state));
    }
    return state;
  }

  // Adds the entity rules and the judge.
  absl::StatusOr<Mined> Finish(rules::MiningState state) const {
    Mined mined{data_, std::move(state.set)};
    rules::RuleSet& set = mined.set;
    options_.progress(kRoundsShare, "finding rules that name entities");
    ASSIGN_OR_RETURN(set.entity_rules, EntityRulesOf(*facts_));
    // Imported ones may owe their place to a held-out fact, and would teach the judge to trust them too far.
    std::erase_if(set.entity_rules,
                  [](const rules::EntityRule& rule) { return rule.support < rules::kLeastHits; });
    options_.progress(kRoundsShare + 0.05, "weighing the kinds of evidence");
    ASSIGN_OR_RETURN(const std::vector<rules::Trial> trials,
                     rules::HoldTrials(rules::Reasoner(facts_, set), judged_, known_));
    ASSIGN_OR_RETURN(const rules::TrainedJudge trained, rules::TrainJudge(trials, {.seed = options_.seed}));
    set.judge = trained.judge;
    RETURN_IF_ERROR(Describe(trained.ranks, mined.card));
    if (train_.size() < data_.train.size()) {
      const FactsPtr whole = IndexOf(data_.train);
      ASSIGN_OR_RETURN(set, rules::Remeasured(*whole, set, options_.seed, [&](double done) {
                         options_.progress(0.9 + 0.1 * done, "measuring the rules on all facts");
                       }));
      ASSIGN_OR_RETURN(set.entity_rules, EntityRulesOf(*whole));
      mined.card.add_notes(absl::StrCat("The scores are those of the rules without ",
                                        data_.train.size() - train_.size(),
                                        " of the facts. They were then measured again on all."));
    } else if (options_.given) {
      ASSIGN_OR_RETURN(set.entity_rules, EntityRulesOf(*facts_));
    }
    if (options_.given)
      mined.card.add_notes("If the rules were found on this graph, the scores flatter them.");
    v1::RuleSetCard details;
    details.mutable_rounds()->Assign(state.rounds.begin(), state.rounds.end());
    absl::flat_hash_set<std::pair<int32_t, rules::Body>> chains;
    for (rules::Step step = 0; step < set.steps.size(); ++step) {
      for (const rules::Chain& chain : set.steps[step].chains)
        chains.emplace(step / 2, rules::AsAsked(chain.body, step));
    }
    details.set_chain_rules(chains.size());
    details.set_entity_rules(set.entity_rules.size());
    mined.card.mutable_details()->PackFrom(details);
    return mined;
  }

 private:
  int Rounds() const { return options_.given ? 0 : options_.rounds; }

  FactsPtr IndexOf(std::span<const Triple> triples) const {
    return std::make_shared<FactIndex>(triples, data_.entities.size(), data_.relations.size());
  }

  absl::StatusOr<std::vector<rules::Proposals>> Propose(const rules::MiningState& state, int& contributors,
                                                        rules::Watch watch) const {
    const int round = state.rounds.size(), relations = data_.relations.size();
    if (options_.given) {
      std::vector<rules::Proposals> proposals(relations);
      for (const auto& [relation, body] : options_.given->chains) proposals[relation].bodies.push_back(body);
      return proposals;
    }
    if (round == 0 || !options_.exchange) return rules::SampleProposals(*facts_, round, options_.seed, watch);
    watch(0);
    // This is all that leaves the plant.
    rule_miner::v1::ExchangeRulesRequest request;
    request.mutable_relations()->Assign(data_.relations.all().begin(), data_.relations.all().end());
    request.mutable_rules()->Assign(state.best.begin(), state.best.end());
    request.set_count(std::clamp(std::min(350 * round, 120'000 / relations), 20, 1'000));
    request.set_max_length(rules::LongestChain(*facts_));
    request.set_seed(options_.seed + round);
    ASSIGN_OR_RETURN(const rule_miner::v1::ExchangeRulesResponse answer,
                     options_.exchange(std::move(request), round));
    contributors = answer.contributors();
    return rules::ProposalsOf(answer, relations);
  }

  absl::StatusOr<double> MrrOfChains(const rules::RuleSet& chains) const {
    const rules::Reasoner reasoner(facts_, chains);
    ASSIGN_OR_RETURN(const auto ranks,
                     RankEntities(reasoner, links::Sample(judged_, kMostInARound, options_.seed), known_));
    return links::MeanReciprocalRank(ranks);
  }

  absl::StatusOr<std::vector<rules::EntityRule>> EntityRulesOf(const FactIndex& facts) const {
    if (!options_.given) return rules::MineEntityRules(facts);
    std::vector<rules::EntityRule> given = options_.given->entity_rules;
    for (rules::EntityRule& rule : given) rules::Measure(facts, rule);
    return given;
  }

  absl::Status Describe(std::span<const double> ranks, common::v1::ModelCard& card) const {
    links::LinkData counted = data_;
    counted.train = train_;
    ASSIGN_OR_RETURN(const auto baseline, RankEntities(links::FrequencyScorer(counted), judged_, known_));
    if (const std::string caution = links::AddRankScores(ranks, baseline, card); !caution.empty())
      card.add_notes(caution);
    card.set_method(options_.given                      ? "imported rules"
                    : options_.exchange && Rounds() > 0 ? "grulr"
                                                        : "sampled paths");
    card.set_data(absl::StrCat(Counted(data_.train.size(), "fact"), ", ",
                               Counted(data_.seen, "entity", "entities"), ", ",
                               Counted(data_.relations.size(), "relation"), "; scored on ",
                               Counted(judged_.size(), "held-out triple")));
    card.add_notes(
        "The kinds of evidence were weighed on the triples that are scored, so the scores are no test.");
    (*card.mutable_settings())["rounds"] = absl::StrCat(Rounds());
    (*card.mutable_settings())["longest_chain"] = absl::StrCat(rules::LongestChain(*facts_));
    card.set_seed(options_.seed);
    card.set_device("cpu");
    return absl::OkStatus();
  }

  const links::LinkData& data_;
  const MiningOptions& options_;
  const links::AnswerIndex known_;
  const std::vector<Triple> judged_;
  // Without the validation triples.
  std::vector<Triple> train_;
  FactsPtr facts_;
};

}  // namespace

absl::StatusOr<Mined> Mine(links::LinkData data, const MiningOptions& options) {
  if (data.valid.empty())
    data.valid =
        links::Sample(data.train, std::clamp<size_t>(data.train.size() / 10, 1, kMostJudged), options.seed);
  RETURN_IF_ERROR(links::CheckValidation(data));
  const Mining mining(data, options);
  ASSIGN_OR_RETURN(rules::MiningState state, mining.RunRounds());
  return mining.Finish(std::move(state));
}

}  // namespace tundish::reasoning_evaluator
