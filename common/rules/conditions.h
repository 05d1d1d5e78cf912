// The recorded facts that a rule's conclusion rests on.
#pragma once

#include "common/rules/reasoner.h"
#include "common/rules/statement.h"

namespace tundish::rules {

inline links::Triple TripleOf(int32_t from, Step step, int32_t to) {
  return step % 2 == 0 ? links::Triple{from, step / 2, to} : links::Triple{to, step / 2, from};
}

// The rule that gave a reason for an answer to `query`.
inline AnyRule RuleOf(const Reason& reason, const links::Query& query) {
  if (reason.chain == nullptr) return *reason.rule;
  return ChainRule{query.relation, AsAsked(reason.chain->body, query.directed_relation())};
}

// One for each of the rule's conditions, in order. Empty unless a path that passes each entity once is found.
std::vector<links::Triple> ConditionsOf(const FactIndex& facts, const AnyRule& rule, links::Triple fact);

}  // namespace tundish::rules
