#include "services/reasoning_evaluator/proofs.h"

#include <ranges>

#include "common/snapshot/messages.h"
#include "common/table/table.h"

namespace tundish::reasoning_evaluator {
namespace {

using rules::ChainRule;
using rules::EntityRule;
using rules::Step;

// Facts that are tried as a chain's example.
constexpr int kMostTried = 300;

links::Triple TripleOf(int32_t from, Step step, int32_t to) {
  return step % 2 == 0 ? links::Triple{from, step / 2, to} : links::Triple{to, step / 2, from};
}

void SetFact(const snapshot::Snapshot& graph, links::Triple triple, graph::v1::Fact& fact) {
  snapshot::Fill(graph, triple.head, *fact.mutable_head());
  fact.set_relation(graph.relations()[triple.relation].name);
  snapshot::Fill(graph, triple.tail, *fact.mutable_tail());
  if (const snapshot::Edge* const edge = graph.FindFact(triple.head, triple.relation, triple.tail))
    fact.set_source_count(edge->source_count);
}

std::vector<links::Triple> ConditionsOf(const rules::FactIndex& facts, const rules::AnyRule& rule,
                                        links::Triple fact) {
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
    if ((named.body.entity == rules::Atom::kAny || named.body.entity == end) && condition != fact)
      return {condition};
  }
  return {};
}

}  // namespace

void AddProof(const AppliedRules& applied, const rules::AnyRule& rule, float confidence, links::Triple fact,
              google::protobuf::RepeatedPtrField<v1::Proof>& proofs) {
  const std::vector<links::Triple> conditions = ConditionsOf(applied.reasoner().facts(), rule, fact);
  if (conditions.empty()) return;
  v1::Proof& proof = *proofs.Add();
  proof.set_rule(StatementOf(applied.graph(), rule).Text());
  proof.set_sentence(StatementOf(applied.graph(), rule, /*for_people=*/true).Sentence());
  proof.set_confidence(AsWritten(confidence));
  SetFact(applied.graph(), fact, *proof.mutable_conclusion());
  for (const links::Triple& condition : conditions) SetFact(applied.graph(), condition, *proof.add_facts());
}

void AddExamples(const AppliedRules& applied, const ListedRule& listed, int count, v1::Rule& rule) {
  const rules::FactIndex& facts = applied.reasoner().facts();
  const auto try_fact = [&](links::Triple fact) {
    if (rule.examples_size() < count)
      AddProof(applied, listed.rule, listed.confidence, fact, *rule.mutable_examples());
  };
  if (const auto* const named = std::get_if<EntityRule>(&listed.rule)) {
    for (const int32_t holder : facts.Follow(named->head.entity, rules::Inverse(named->head.step)))
      try_fact(TripleOf(holder, named->head.step, named->head.entity));
    return;
  }
  const auto& [relation, body] = std::get<ChainRule>(listed.rule);
  int tried = 0;
  // From the heads with the fewest facts, whose paths are the quickest to search.
  for (const rules::FactIndex::Answer& head : facts.AnswersOf(2 * relation + 1) | std::views::reverse) {
    if (tried > kMostTried || rule.examples_size() == count) break;
    if (facts.Follow(head.entity, body[0]).empty()) continue;
    for (const int32_t tail : facts.Follow(head.entity, 2 * relation)) {
      if (!facts.Follow(tail, rules::Inverse(body.back())).empty() && ++tried <= kMostTried)
        try_fact({head.entity, relation, tail});
    }
  }
}

}  // namespace tundish::reasoning_evaluator
