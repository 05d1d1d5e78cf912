// A rule set as users see it: each rule once, with the engineers' rulings.
#pragma once

#include "common/rules/fact_index.h"
#include "common/rules/rule_set.h"
#include "common/rules/statement.h"
#include "services/reasoning_evaluator/rulings.h"

namespace tundish::reasoning_evaluator {

struct ListedRule {
  rules::AnyRule rule;
  int support = 0;
  float confidence = 0;
  // Of a chain.
  float weight = 0;
  const Ruling* ruling = nullptr;
};

struct NumberedRuling {
  rules::AnyRule rule;
  const Ruling* ruling;
};

// Without those that name something which the numbers lack. They point into `rulings`.
std::vector<NumberedRuling> NumberRulings(std::span<const Ruling> rulings, rules::NumberOf entity,
                                          rules::NumberOf relation);

// Drops the rules that are switched off, and adds the own ones with their confidences.
void ApplyRulings(std::span<const NumberedRuling> rulings, rules::RuleSet& set);

// Of a set that the rulings have not been applied to. The ruled ones come first, then the others by their
// confidence times the root of their support.
std::vector<ListedRule> ListRules(const rules::FactIndex& facts, const rules::RuleSet& set,
                                  std::span<const NumberedRuling> rulings);

}  // namespace tundish::reasoning_evaluator
