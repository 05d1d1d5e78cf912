#include "services/reasoning_evaluator/rule_list.h"

#include <absl/container/flat_hash_set.h>

#include <cmath>

#include "common/rules/mining/chain_trials.h"
#include "common/rules/mining/entity_rules.h"

namespace tundish::reasoning_evaluator {
namespace {

using rules::Chain;
using rules::ChainRule;
using rules::EntityRule;
using rules::Step;

// What tells a rule from others.
using Key = std::tuple<rules::Atom, rules::Atom, rules::Body>;

Key KeyOf(const rules::AnyRule& rule) {
  if (const auto* const named = std::get_if<EntityRule>(&rule)) return {named->head, named->body, {}};
  return {{2 * std::get<ChainRule>(rule).relation}, {}, std::get<ChainRule>(rule).body};
}

// A record of so many trials that the confidence is as given.
rules::ChainRecord RecordWith(double confidence) {
  constexpr int kHits = 100'000;
  return {static_cast<int32_t>(kHits / std::max(confidence, 1e-3)), kHits,
          static_cast<float>(kHits / confidence - kHits - rules::kUnseenErrors)};
}

int SupportOf(const rules::FactIndex& facts, Step step, const rules::StepRules& rules, const Chain& chain) {
  return std::lround(static_cast<double>(chain.record.hits) * facts.FactCount(step) /
                     std::max(1, rules.asked));
}

ListedRule Measured(const rules::FactIndex& facts, rules::AnyRule rule) {
  if (auto* const named = std::get_if<EntityRule>(&rule)) {
    rules::Measure(facts, *named);
    return {rule, named->support, named->confidence};
  }
  const auto& [relation, body] = std::get<ChainRule>(rule);
  rules::StepRules tried;
  rules::TryChains(facts, 2 * relation, rules::QuestionsOf(facts, 2 * relation, 0), {&body, 1}, 1e6,
                   /*keep_all=*/true, tried);
  return {rule, SupportOf(facts, 2 * relation, tried, tried.chains[0]), tried.chains[0].record.Confidence()};
}

}  // namespace

std::vector<NumberedRuling> NumberRulings(std::span<const Ruling> rulings, rules::NumberOf entity,
                                          rules::NumberOf relation) {
  std::vector<NumberedRuling> numbered;
  for (const Ruling& ruling : rulings) {
    const absl::StatusOr<rules::Statement> statement = rules::Statement::Parse(ruling.text);
    const absl::StatusOr<rules::AnyRule> rule =
        statement.ok() ? statement->Numbered(entity, relation) : statement.status();
    if (rule.ok()) numbered.push_back({*rule, &ruling});
  }
  return numbered;
}

void ApplyRulings(std::span<const NumberedRuling> rulings, rules::RuleSet& set) {
  absl::flat_hash_set<Key> ruled;
  for (const NumberedRuling& one : rulings) ruled.insert(KeyOf(one.rule));
  if (!ruled.empty())
    std::erase_if(set.entity_rules, [&](const EntityRule& rule) { return ruled.contains(KeyOf(rule)); });
  for (const auto& [rule, ruling] : rulings) {
    const double confidence = ruling->confidence;
    if (const auto* const named = std::get_if<EntityRule>(&rule)) {
      if (confidence > 0)
        set.entity_rules.push_back({named->head, named->body, 0, static_cast<float>(confidence)});
      continue;
    }
    const auto& [relation, forward] = std::get<ChainRule>(rule);
    for (const auto& [step, body] :
         {std::pair(2 * relation, forward), std::pair(2 * relation + 1, rules::Reversed(forward))}) {
      std::erase_if(set.steps[step].chains, [&](const Chain& chain) { return chain.body == body; });
      if (confidence > 0) set.steps[step].chains.push_back({body, RecordWith(confidence)});
    }
  }
}

std::vector<ListedRule> ListRules(const rules::FactIndex& facts, const rules::RuleSet& set,
                                  std::span<const NumberedRuling> rulings) {
  std::vector<ListedRule> list;
  absl::flat_hash_set<Key> listed;
  for (const auto& [rule, ruling] : rulings) {
    if (!listed.insert(KeyOf(rule)).second) continue;
    ListedRule& ruled = list.emplace_back(Measured(facts, rule));
    ruled.ruling = ruling;
    if (ruling->confidence > 0) ruled.confidence = ruling->confidence;
  }
  const size_t first_mined = list.size();
  // A chain shows its figures for tails, unless it is of use only for heads.
  for (Step step = 0; step < set.steps.size(); ++step) {
    for (const Chain& chain : set.steps[step].chains) {
      const ChainRule rule = {step / 2, rules::AsAsked(chain.body, step)};
      if (listed.insert(KeyOf(rule)).second)
        list.push_back(
            {rule, SupportOf(facts, step, set.steps[step], chain), chain.record.Confidence(), chain.weight});
    }
  }
  for (const EntityRule& rule : set.entity_rules) {
    if (!listed.contains(KeyOf(rule))) list.push_back({rule, rule.support, rule.confidence});
  }
  std::ranges::stable_sort(list.begin() + first_mined, list.end(), std::greater(),
                           [](const ListedRule& one) { return one.confidence * std::sqrt(one.support); });
  return list;
}

}  // namespace tundish::reasoning_evaluator
