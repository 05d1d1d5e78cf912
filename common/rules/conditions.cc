#include "common/rules/conditions.h"

namespace tundish::rules {

std::vector<links::Triple> ConditionsOf(const FactIndex& facts, const AnyRule& rule, links::Triple fact) {
  std::vector<links::Triple> conditions;
  if (const auto* const chain = std::get_if<ChainRule>(&rule)) {
    const std::vector<int32_t> path = FindPath(facts, fact.head, chain->body, fact.tail);
    for (size_t i = 1; i < path.size(); ++i)
      conditions.push_back(TripleOf(path[i - 1], chain->body[i - 1], path[i]));
    return conditions;
  }
  const auto& named = std::get<EntityRule>(rule);
  const int32_t holder = named.head.step % 2 == 0 ? fact.head : fact.tail;
  for (const int32_t end : facts.Follow(holder, named.body.step)) {
    const links::Triple condition = TripleOf(holder, named.body.step, end);
    if ((named.body.entity == Atom::kAny || named.body.entity == end) && condition != fact)
      return {condition};
  }
  return {};
}

}  // namespace tundish::rules
