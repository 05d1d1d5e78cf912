#include "common/rules/rule_set.h"

#include <absl/container/flat_hash_set.h>

#include "common/base/status.h"
#include "common/rules/rule_set.pb.h"

namespace tundish::rules {
namespace {

bool ReadStep(const stored::StepRules& stored, int steps, StepRules& rules) {
  if (stored.weights_size() != kChainFeatures) return false;
  std::ranges::copy(stored.weights(), rules.weights.begin());
  rules.asked = stored.asked();
  absl::flat_hash_set<Body> bodies;
  for (const stored::Chain& chain : stored.chains()) {
    const Body body(chain.body().begin(), chain.body().end());
    if (body.empty() || body.size() > kMaxSteps || std::ranges::min(body) < 0 ||
        std::ranges::max(body) >= steps || !bodies.insert(body).second)
      return false;
    rules.chains.push_back({body,
                            {chain.fired(), chain.hits(), chain.errors(), chain.work()},
                            chain.weight(),
                            chain.contribution()});
  }
  return true;
}

}  // namespace

std::string RuleSet::Save() const {
  stored::RuleSet stored;
  for (const StepRules& rules : steps) {
    stored::StepRules& step = *stored.add_steps();
    step.mutable_weights()->Assign(rules.weights.begin(), rules.weights.end());
    step.set_asked(rules.asked);
    for (const auto& [body, record, weight, contribution] : rules.chains) {
      stored::Chain& chain = *step.add_chains();
      chain.mutable_body()->Assign(body.begin(), body.end());
      chain.set_fired(record.fired);
      chain.set_hits(record.hits);
      chain.set_errors(record.errors);
      chain.set_work(record.work);
      chain.set_weight(weight);
      chain.set_contribution(contribution);
    }
  }
  for (const auto& [head, body, support, confidence] : entity_rules) {
    for (const int32_t number : {head.step, head.entity, body.step, body.entity, support})
      stored.add_entity_rules(number);
    stored.add_confidences(confidence);
  }
  stored.set_judge(judge.Save());
  return stored.SerializeAsString();
}

absl::StatusOr<RuleSet> RuleSet::Load(std::string_view bytes, int entities, int relations) {
  absl::Status damaged = absl::DataLossError("its rules are damaged");
  stored::RuleSet stored;
  if (!stored.ParseFromString(bytes) || stored.steps_size() != 2 * relations ||
      stored.entity_rules_size() != 5 * stored.confidences_size())
    return damaged;
  RuleSet set;
  for (const stored::StepRules& step : stored.steps()) {
    if (!ReadStep(step, 2 * relations, set.steps.emplace_back())) return damaged;
  }
  const auto fits = [&](Atom atom, int32_t least) {
    return atom.step >= 0 && atom.step < 2 * relations && atom.entity >= least && atom.entity < entities;
  };
  for (const int32_t* n = stored.entity_rules().data(); const float confidence : stored.confidences()) {
    const EntityRule& rule =
        set.entity_rules.emplace_back(EntityRule{{n[0], n[1]}, {n[2], n[3]}, n[4], confidence});
    if (!fits(rule.head, 0) || !fits(rule.body, Atom::kAny)) return damaged;
    n += 5;
  }
  ASSIGN_OR_RETURN(set.judge, Judge::Load(stored.judge(), kJudgeFeatures));
  return set;
}

RuleSet RuleSet::Renumbered(std::span<const int32_t> entities, std::span<const int32_t> relations,
                            int new_relations) const {
  const auto moved = [&](Step& step) { return (step = 2 * relations[step / 2] + step % 2) >= 0; };
  const auto moved_atom = [&](Atom& atom) {
    return moved(atom.step) && (atom.entity == Atom::kAny || (atom.entity = entities[atom.entity]) >= 0);
  };
  RuleSet set{.steps = std::vector<StepRules>(2 * new_relations), .judge = judge};
  for (Step old = 0; old < steps.size(); ++old) {
    Step step = old;
    if (!moved(step)) continue;
    set.steps[step] = {{}, steps[old].weights, steps[old].asked};
    for (Chain chain : steps[old].chains) {
      if (std::ranges::all_of(chain.body, moved)) set.steps[step].chains.push_back(std::move(chain));
    }
  }
  for (EntityRule rule : entity_rules) {
    if (moved_atom(rule.head) && moved_atom(rule.body)) set.entity_rules.push_back(rule);
  }
  return set;
}

}  // namespace tundish::rules
