#include "services/reasoning_evaluator/proofs.h"

#include <ranges>

#include "common/links/graph_data.h"
#include "common/rules/conditions.h"
#include "common/table/table.h"

namespace tundish::reasoning_evaluator {
namespace {

using rules::ChainRule;
using rules::EntityRule;
using rules::TripleOf;

// Facts that are tried as a chain's example.
constexpr int kMostTried = 300;

}  // namespace

void AddProof(const AppliedRules& applied, const rules::AnyRule& rule, float confidence, links::Triple fact,
              google::protobuf::RepeatedPtrField<v1::Proof>& proofs) {
  const std::vector<links::Triple> conditions = rules::ConditionsOf(applied.reasoner().facts(), rule, fact);
  if (conditions.empty()) return;
  v1::Proof& proof = *proofs.Add();
  proof.set_rule(StatementOf(applied.graph(), rule).Text());
  proof.set_sentence(StatementOf(applied.graph(), rule, /*for_people=*/true).Sentence());
  proof.set_confidence(AsWritten(confidence));
  links::FillFact(applied.graph(), fact, *proof.mutable_conclusion());
  for (const links::Triple& condition : conditions)
    links::FillFact(applied.graph(), condition, *proof.add_facts());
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
